package io.github.flinkverify.report;

import io.github.flinkverify.spi.Depth;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a report says about a run, beyond its tests.
 *
 * @param module the Maven module's name
 * @param shard null if the run was not split
 * @param problems what failed the run outside any test, such as a fork that died
 * @param root the folder that source paths are given from: that of the repository, if known
 * @param testSources the folders of the tests' sources
 * @param mavenArguments what a command that repeats a test needs besides the goal, the test and the
 *     verdict's own properties, such as {@code -pl} and the module. They are not yet quoted. If the
 *     first is not an option, it is the goal, for a project that cannot resolve the prefix.
 */
public record RunFacts(
    String module,
    Depth depth,
    long seed,
    @Nullable Shard shard,
    Instant started,
    long millis,
    List<String> problems,
    Path root,
    List<Path> testSources,
    List<String> mavenArguments) {}
