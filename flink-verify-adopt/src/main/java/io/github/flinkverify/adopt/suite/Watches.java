package io.github.flinkverify.adopt.suite;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.adopt.watch.Watch;
import io.github.flinkverify.verify.Trial;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.platform.launcher.TestIdentifier;

/** The watches of the places that are running. JUnit tells of each on the thread that runs it. */
final class Watches {

  private final Map<String, Watch> open = new ConcurrentHashMap<>();

  /** Watches a place below an engine or, with no opener, keeps hands off it. */
  void open(TestIdentifier place, @Nullable Function<Thread, Trial> opener) {
    Watch parent = open.get(place.getParentId().orElseThrow());
    open.put(
        place.getUniqueId(),
        opener == null
            ? Watch.handsOff(parent)
            : place.isTest() ? Watch.test(parent, opener) : Watch.container(parent));
  }

  Watch take(TestIdentifier place) {
    return requireNonNull(open.remove(place.getUniqueId()));
  }
}
