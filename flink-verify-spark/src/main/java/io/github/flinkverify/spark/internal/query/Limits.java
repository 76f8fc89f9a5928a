package io.github.flinkverify.spark.internal.query;

import io.github.flinkverify.Check;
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
    omissions.addAll(
        byQuery(Check.STATE_BACKEND, queries, it -> againstOtherStore(it, stateStore)));
    omissions.addAll(byQuery(Check.UPGRADE, queries, Limits::againstRestart));
    omissions.addAll(byQuery(Check.RECOVERY, queries, it -> againstCrash(it, request)));
    for (Rescale rescale : List.of(Rescale.HIGHER, Rescale.LOWER)) {
      omissions.add(
          Omission.inapplicable(
                  Check.RECOVERY, "Spark keeps the number of state partitions in the checkpoint")
              .of(rescale.phrase()));
    }
    queries.stream()
        .filter(QueryWatch::canReplayItself)
        .forEach(
            it ->
                omissions.add(
                    Omission.unsupported(Check.RECOVERY, SELF_STARTED)
                        .of("restarting " + it.name())));
    return omissions;
  }

  private static Stream<Omission> flinkOnly() {
    return Stream.of(
            Check.STALLED_WATERMARK,
            Check.OBJECT_REUSE,
            Check.UNSTABLE_KEY,
            Check.SERIALIZATION,
            Check.ORDERING)
        .map(check -> Omission.inapplicable(check, "it is made only for Flink"));
  }

  /** A gap for the whole check if it applies to no query, or else one for each that it misses. */
  private static List<Omission> byQuery(
      Check check, List<QueryWatch> queries, Function<QueryWatch, @Nullable String> obstacle) {
    List<Omission> omissions = new ArrayList<>();
    for (QueryWatch query : queries) {
      String reason = obstacle.apply(query);
      if (reason != null) {
        omissions.add(Omission.unsupported(check, reason).of("for " + query.name()));
      }
    }
    return omissions.size() == queries.size()
        ? List.of(Omission.unsupported(check, omissions.get(0).reason()))
        : omissions;
  }

  private static @Nullable String againstOtherStore(QueryWatch query, String stateStore) {
    if (!query.holdsState()) {
      return "the query holds no state";
    }
    if (query.needsRocksDb()) {
      return "transformWithState runs only on RocksDB";
    }
    return query.firstStart().setting(Queries.STATE_STORE).equals(stateStore)
        ? null
        : "the test chooses its own state store";
  }

  private static @Nullable String againstCrash(QueryWatch query, RunRequest request) {
    QueryWatch.Script script = query.script();
    boolean replayed = request.exactlyOnce() && script != null && script.canRestart();
    return replayed || query.canReplayItself() ? null : againstRestart(query);
  }

  private static @Nullable String againstRestart(QueryWatch query) {
    QueryWatch.Script script = query.script();
    if (script == null || !script.canRestart()) {
      return SELF_STARTED;
    }
    return script.hasMiddle() ? null : "the script has no two steps to restart between";
  }
}
