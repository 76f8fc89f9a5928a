package io.github.flinkverify.maven.run;

import io.github.flinkverify.spi.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to run, and what its reports need to know.
 *
 * @param shard the part of the selected tests that falls to this machine, or null for all
 * @param forks how many JVMs share the tests
 * @param setupTimeout the time that a JVM may spend outside any test
 * @param projectCode the classpath entries that are not libraries
 * @param root as in {@link io.github.flinkverify.report.RunFacts}, like those that follow
 */
public record RunPlan(
    Selection selection,
    @Nullable Split shard,
    int forks,
    Duration setupTimeout,
    Settings settings,
    Path testClasses,
    Path mainClasses,
    List<Path> projectCode,
    Path reports,
    String module,
    Path root,
    List<Path> testSources,
    List<String> mavenArguments) {}
