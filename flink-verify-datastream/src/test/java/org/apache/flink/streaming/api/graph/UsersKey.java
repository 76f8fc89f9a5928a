package org.apache.flink.streaming.api.graph;

import java.time.DayOfWeek;

/** A class of a user's that shares its package with Flink's own. */
public record UsersKey(DayOfWeek day) {}
