package io.github.flinkverify.adopt.internal.harness;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.adopt.internal.flink.HarnessHooks;
import io.github.flinkverify.internal.runner.ActiveRun;
import io.github.flinkverify.internal.runner.OpenRuns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/** Keeps a log for each harness, and hands it to the test that gives the harness its input. */
public final class HarnessLogs implements HarnessHooks.Listener {
  // One that is made in a field is set up before its test's run has begun.
  private final Map<Object, HarnessLog> logs = Collections.synchronizedMap(new WeakHashMap<>());
  private final Map<String, Set<Object>> byTest = new ConcurrentHashMap<>();

  /** Has the harnesses that a test uses from now on kept for it. */
  public void expect(String uniqueId) {
    byTest.put(uniqueId, new CopyOnWriteArraySet<>());
  }

  /** Ends and returns the logs of those harnesses. */
  public List<HarnessLog> take(String uniqueId) {
    List<HarnessLog> taken = new ArrayList<>();
    for (Object harness : requireNonNull(byTest.remove(uniqueId))) {
      HarnessLog log = logs.remove(harness);
      if (log != null) {
        log.note(harness, HarnessHooks.Call.END, null);
        taken.add(log);
      }
    }
    return taken;
  }

  @Override
  public void called(Object harness, HarnessHooks.Call call, @Nullable Object argument) {
    boolean starts = call == HarnessHooks.Call.SET_UP || call == HarnessHooks.Call.RESTORE;
    HarnessLog log =
        starts ? logs.computeIfAbsent(harness, any -> new HarnessLog()) : logs.get(harness);
    if (log != null) {
      log.note(harness, call, argument);
      List<ActiveRun> runs = OpenRuns.candidates();
      Set<Object> used = runs.size() == 1 ? byTest.get(runs.get(0).uniqueId()) : null;
      if (used != null) {
        used.add(harness);
      }
    }
  }
}
