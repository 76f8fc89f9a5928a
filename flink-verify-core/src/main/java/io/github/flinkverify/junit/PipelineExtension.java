package io.github.flinkverify.junit;

/** Runs a pipeline test under observation, and then under the conditions of its depth. */
public final class PipelineExtension implements org.junit.jupiter.api.extension.Extension {}
