package io.github.flinkverify.maven.jvm;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that makes one test JVM what it is.
 *
 * @param java the executable
 * @param environment the variables beyond Maven's own
 */
public record Launch(
    Path java,
    List<String> options,
    List<Path> classpath,
    Map<String, String> environment,
    Path workingDirectory,
    ForkMessage.Start start,
    @Nullable ClassArchive archive) {}
