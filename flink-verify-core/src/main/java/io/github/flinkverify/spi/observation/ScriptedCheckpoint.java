package io.github.flinkverify.spi.observation;

/** A job, named as the operator, whose script says when its sinks are to commit. */
public record ScriptedCheckpoint(String operator) implements Evidence {}
