package io.github.flinkverify.spi.observation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something particular that was seen at an operator. Checks decide whether it is a fault. */
public interface Evidence {

  /** The operator's label. */
  String operator();

  /**
   * An open input without idleness that fed an event-time operator and was silent at the end.
   *
   * @param input where the silent input is, such as {@code partition "orders-1" of "orders"}
   * @param events how many records it had emitted before it fell silent
   * @param watermark its last watermark, or MIN_VALUE
   * @param eventsElsewhere how many records the operator's other inputs emitted in all
   * @param eventsSince how many of those came after its last one
   * @param watermarkElsewhere how far the other inputs had come
   * @param firstTimer the operator's earliest event-time timer
   */
  record Silence(
      String operator,
      String input,
      long events,
      long watermark,
      long eventsElsewhere,
      long eventsSince,
      long watermarkElsewhere,
      long firstTimer)
      implements Evidence {}

  /**
   * A key whose hash changed.
   *
   * @param cause what it changed with, such as "between two calls on the same record"
   */
  record ShiftingHash(String operator, String key, String cause) implements Evidence {}

  /**
   * A type whose serialization deserves a look.
   *
   * @param state the name of the state that holds it, or null if it is the operator's output
   */
  record TypeUse(
      String operator, String type, @Nullable String state, RoundTrip roundTrip, String detail)
      implements Evidence {}

  /** What became of a value that was written and read back. */
  enum RoundTrip {
    /** It survived, by way of a generic fallback serializer. */
    GENERIC,
    /** It came back with a difference that the job may or may not depend on. */
    ALTERED,
    /** It could not be read back, or came back unequal. */
    BROKEN
  }

  /** A field that had changed while the job ran, and had lost that change after a restore. */
  record UnsavedField(String operator, String field) implements Evidence {
    /** As a line of a finding. */
    public String describe() {
      return "Changed while running, but in no checkpoint: " + field + " in \"" + operator + "\".";
    }
  }

  /**
   * The test waited for this job, named as the operator, to end. So it does not poll for output.
   */
  record AwaitedEnd(String operator) implements Evidence {}

  /** A source whose records were all kept from the job. */
  record InputWithheld(String operator) implements Evidence {}

  /** An operator whose output can rightly depend on which thread comes first, or on the clock. */
  record TimingDependent(String operator) implements Evidence {}

  /**
   * A job, named as the operator, whose code cannot tell one kind of failure from another.
   *
   * @param remembering its operators that hold something in fields, so that it may matter when a
   *     failure comes
   */
  record IndifferentToFailure(String operator, List<String> remembering) implements Evidence {}

  /**
   * An operator whose copy was restored after each record in turn, with no change to the job's
   * output.
   */
  record UnchangedByRestores(String operator) implements Evidence {}

  /** An operator that flushes or commits when a checkpoint is taken or completed. */
  record ActsOnCheckpoints(String operator) implements Evidence {}

  /**
   * Stored state that today's job cannot use.
   *
   * @param state its name, or null if the whole operator is at fault
   * @param fatal false if it was restored, but to other values than today's job had built
   */
  record Mismatch(String operator, @Nullable String state, boolean fatal, String detail, String fix)
      implements Evidence {}

  /** An asynchronous request that its timeout left open, and that nothing completed. */
  record StuckRequest(String operator, long timeoutMillis) implements Evidence {}

  /**
   * An endless input without idleness, among several of an event-time operator.
   *
   * @param input the source or assigner that makes its watermarks
   */
  record NoIdleness(String operator, String input) implements Evidence {}

  /** A stateful operator whose stored state is found only by its place in the graph. */
  record NoUid(String operator) implements Evidence {}

  /** A departure from the plain run that took effect, in the user's terms. */
  record Departed(String operator, String description) implements Evidence {}

  /**
   * A part of the run's condition that took effect. A condition's check cannot pass without it.
   *
   * @param operator where it took effect, or empty for the whole job
   * @param part as an {@link Omission} would name it
   * @param description what happened, such as "a task failure 3 of 5 records into the input"
   */
  record Applied(String operator, String check, String part, String description)
      implements Evidence {}

  /**
   * A job that ended with an exception, in the task of that operator if that is known, or else
   * empty.
   */
  record Died(String operator) implements Evidence {}

  /** A job, named as the operator, that failed by itself and was restarted by its engine. */
  record Restarted(String operator) implements Evidence {}

  /** A job, named as the operator, of which the test had a checkpoint or savepoint taken. */
  record Checkpointed(String operator) implements Evidence {}

  /**
   * Something that each closed instance of a function left open.
   *
   * @param function the class that opened it
   * @param what such as {@code the thread "lookup-worker"}
   * @param count how many are open, over all those instances
   * @param certain false if they may yet end by themselves
   */
  record LeftOpen(
      String operator, String function, String what, long count, int restarts, boolean certain)
      implements Evidence {}

  /** A source or a sink of the job's own, whose state only a checkpoint can show. */
  record HoldsConnectorState(String operator) implements Evidence {}

  /**
   * The size of a source's or a sink's state in successive checkpoints.
   *
   * @param holder whose state it is, such as "writers"
   * @param emptiedAtEnd whether it let go of what it held when the input ended, as a buffer does
   */
  record CheckpointSizes(
      String operator,
      String holder,
      boolean sink,
      List<StateHistory.Sample> sizes,
      boolean emptiedAtEnd)
      implements Evidence {}
}
