package io.github.flinkverify.spark.internal.query;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.spark.TaskContext;

/**
 * What the tasks of one micro-batch saw at one place. A partition runs more than once when a batch
 * is replayed, or when {@code foreachBatch} has several actions, but its rows must count once.
 */
final class Readings<R> {

  private final Supplier<R> blank;
  private final ToLongFunction<R> rows;
  private final Map<Task, R> tasks = new HashMap<>();

  private record Task(int partition, long attempt) {}

  Readings(Supplier<R> blank, ToLongFunction<R> rows) {
    this.blank = blank;
    this.rows = rows;
  }

  /** The reading of the calling task, which only that task's thread writes. */
  synchronized R ofThisTask() {
    TaskContext task = TaskContext.get();
    return tasks.computeIfAbsent(
        new Task(task.partitionId(), task.taskAttemptId()), key -> blank.get());
  }

  /** The longest reading of each partition, since an action such as {@code take} stops early. */
  synchronized Collection<R> fullest() {
    Map<Integer, R> partitions = new HashMap<>();
    tasks.forEach((task, reading) ->
        partitions.merge(
            task.partition(),
            reading,
            (a, b) -> rows.applyAsLong(a) >= rows.applyAsLong(b) ? a : b));
    return partitions.values();
  }

  long rows() {
    return fullest().stream().mapToLong(rows).sum();
  }

  synchronized void clear() {
    tasks.clear();
  }
}
