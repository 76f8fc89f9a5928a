package io.github.flinkverify.adopt.internal.flink;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** What Flink's operator harnesses call once {@link HarnessPatches} has changed them. */
public final class HarnessHooks {
  private static volatile @Nullable Listener listener;

  private HarnessHooks() {}

  /** What is done with a harness. */
  public enum Call {
    SET_UP,
    /** Its argument is the state to start from, if there is any. */
    RESTORE,
    /** Its argument is a record, a watermark or its time, as is that of the next two. */
    FIRST_INPUT,
    SECOND_INPUT,
    BOTH_INPUTS,
    /** The operator has taken what an input gave it, with no exception. */
    TAKEN,
    /** Its argument is a record that the operator emits to its main output. */
    OUTPUT,
    END
  }

  /** Hears what tests do with harnesses. It must not throw. */
  public interface Listener {
    void called(Object harness, Call call, @Nullable Object argument);
  }

  /** Sets the JVM's one listener. */
  public static void listen(Listener next) {
    listener = next;
  }

  /** Called with the name of a {@link Call}. */
  public static void called(Object harness, @Nullable Object argument, String call) {
    requireNonNull(listener).called(harness, Call.valueOf(call), argument);
  }
}
