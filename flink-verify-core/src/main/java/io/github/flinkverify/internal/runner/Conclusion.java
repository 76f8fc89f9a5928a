package io.github.flinkverify.internal.runner;

import io.github.flinkverify.internal.verdict.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * How a test ends.
 *
 * @param failure what fails it besides the verdict's errors. It is null although the observed run
 *     failed if watching alone caused that failure.
 */
public record Conclusion(Verdict verdict, @Nullable Throwable failure) {}
