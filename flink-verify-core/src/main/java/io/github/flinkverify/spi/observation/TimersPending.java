package io.github.flinkverify.spi.observation;

/** An operator whose timers were still pending at the end, and so may yet release its state. */
public record TimersPending(String operator) implements Evidence {}
