package io.github.flinkverify.adopt.internal.suite;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.adopt.internal.watch.WatchedTest;
import io.github.flinkverify.internal.runner.ActiveRun;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.platform.launcher.TestIdentifier;

/** The watches of the places that are running. JUnit tells of each on the thread that runs it. */
final class Watches {

  private final Map<String, WatchedTest> open = new ConcurrentHashMap<>();

  /** Watches a place below an engine or, with no opener, keeps hands off it. */
  void open(TestIdentifier place, @Nullable Function<Thread, ActiveRun> opener) {
    WatchedTest parent = open.get(place.getParentId().orElseThrow());
    open.put(
        place.getUniqueId(),
        opener == null
            ? WatchedTest.handsOff(parent)
            : place.isTest() ? WatchedTest.test(parent, opener) : WatchedTest.container(parent));
  }

  WatchedTest take(TestIdentifier place) {
    return requireNonNull(open.remove(place.getUniqueId()));
  }
}
