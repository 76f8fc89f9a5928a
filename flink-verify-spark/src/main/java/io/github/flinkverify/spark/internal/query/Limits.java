package io.github.flinkverify.spark.internal.query;

import static java.util.Comparator.comparing;

import io.github.flinkverify.Check;
import io.github.flinkverify.spi.Condition.Crash;
import io.github.flinkverify.spi.Condition.Rescale;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.observation.Omission;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which checks and conditions cannot apply to what a test ran. */
final class Limits {

  private static final String SELF_STARTED =
      "the test started the query itself. Hand its writer to Pipeline.start() to have it restarted";

  /** The one kind of crash that stands for all on Spark. */
  static final Crash RESTART = new Crash(Crash.Kind.DEATH, 0);

  private Limits() {}

  static List<Omission> ofBatch() {
    return Stream.concat(
            flinkOnly(),
            Stream.of(
                    Check.LATE_EVENTS,
                    Check.STATE_GROWTH,
                    Check.RECOVERY,
                    Check.STATE_BACKEND,
                    Check.UPGRADE)
                .map(check -> Omission.inapplicable(check, "the test ran no streaming query")))
        .toList();
  }

  static List<Omission> of(List<QueryWatch> queries, RunRequest request, String stateStore) {
    List<Omission> omissions = new ArrayList<>(flinkOnly().toList());
    omissions.addAll(byQuery(queries, it -> againstOtherStore(it, stateStore)));
    omissions.addAll(byQuery(queries, it -> againstRestart(Check.UPGRADE, it)));
    omissions.addAll(byQuery(queries, it -> againstCrash(it, request)));
    omissions.addAll(crashesThatSparkLacks());
    queries.stream()
        .filter(QueryWatch::canReplayItself)
        .forEach(it ->
            omissions.add(
                Omission.unsupported(Check.RECOVERY, SELF_STARTED).of("restarting " + it.name())));
    return omissions;
  }

  private static List<Omission> crashesThatSparkLacks() {
    List<Omission> omissions = new ArrayList<>();
    for (Crash.Kind kind : Crash.Kind.values()) {
      if (kind != RESTART.kind()) {
        omissions.add(
            Omission.inapplicable(
                    Check.RECOVERY,
                    "Spark commits every batch, and after any failure runs the last one again")
                .of(new Crash(kind, 0).part()));
      }
    }
    for (Rescale rescale : List.of(Rescale.HIGHER, Rescale.LOWER)) {
      omissions.add(
          Omission.inapplicable(
                  Check.RECOVERY, "Spark keeps the number of state partitions in the checkpoint")
              .of(rescale.phrase()));
    }
    return omissions;
  }

  private static Stream<Omission> flinkOnly() {
    return Stream.of(
            Check.STALLED_WATERMARK,
            Check.OBJECT_REUSE,
            Check.UNSTABLE_KEY,
            Check.SERIALIZATION,
            Check.ORDERING,
            Check.RESOURCE_LEAK,
            Check.CONFIGURATION,
            Check.BAD_RECORD,
            Check.TIME_ZONE)
        .map(check -> Omission.inapplicable(check, "it is made only for Flink"));
  }

  /**
   * An omission of the whole check if it applies to no query, or else one for each that it misses.
   */
  private static List<Omission> byQuery(
      List<QueryWatch> queries, Function<QueryWatch, @Nullable Omission> obstacle) {
    List<Omission> omissions = new ArrayList<>();
    for (QueryWatch query : queries) {
      Omission omission = obstacle.apply(query);
      if (omission != null) {
        omissions.add(omission.of("for " + query.name()));
      }
    }
    if (omissions.size() < queries.size()) {
      return List.copyOf(omissions);
    }
    omissions.sort(comparing(it -> it.cause() == Omission.Cause.INAPPLICABLE));
    return List.of(omissions.get(0).of(null));
  }

  private static @Nullable Omission againstOtherStore(QueryWatch query, String stateStore) {
    if (!query.holdsState()) {
      return Omission.inapplicable(Check.STATE_BACKEND, "the query holds no state");
    }
    if (query.needsRocksDb()) {
      return Omission.inapplicable(Check.STATE_BACKEND, "transformWithState runs only on RocksDB");
    }
    return query.firstStart().setting(Queries.STATE_STORE).equals(stateStore)
        ? null
        : Omission.unsupported(Check.STATE_BACKEND, "the test chooses its own state store");
  }

  private static @Nullable Omission againstCrash(QueryWatch query, RunRequest request) {
    QueryWatch.Script script = query.script();
    boolean replayed = request.exactlyOnce() && script != null && script.canRestart();
    return replayed || query.canReplayItself() ? null : againstRestart(Check.RECOVERY, query);
  }

  private static @Nullable Omission againstRestart(Check check, QueryWatch query) {
    QueryWatch.Script script = query.script();
    if (script == null || !script.canRestart()) {
      return Omission.unsupported(check, SELF_STARTED);
    }
    return script.hasMiddle()
        ? null
        : Omission.inconclusive(check, "the script has no two steps to restart between");
  }
}
