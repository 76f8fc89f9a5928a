package io.github.flinkverify.report;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingLong;

import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Forecast;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.spi.observation.Operator;
import io.github.flinkverify.spi.observation.OperatorCode;
import io.github.flinkverify.spi.observation.StagedFailure;
import io.github.flinkverify.spi.observation.StateBudget;
import io.github.flinkverify.spi.observation.StateHistory;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a report draws of a job. Series are kept as columns, which is compact and what plots take.
 */
record JobView(
    String name,
    long inputRecords,
    List<Node> operators,
    @Nullable Outlook forecast,
    @Nullable List<FailureView> failures) {

  static JobView of(Job job, SafeText text) {
    List<FailureView> failures = evidence(job, StagedFailure.class).map(FailureView::of).toList();
    return new JobView(
        text.clean(job.name()),
        job.inputRecords(),
        job.operators().stream().map(operator -> Node.of(operator, job, text)).toList(),
        Outlook.of(job, text),
        failures.isEmpty() ? null : failures);
  }

  private static <E extends Evidence> Stream<E> evidence(Job job, Class<E> kind) {
    return job.evidence().stream().filter(kind::isInstance).map(kind::cast);
  }

  /** The states at production's rate, largest first. */
  record Outlook(@Nullable Long budgetBytes, List<Course> states) {
    private static final double MONTH = 30.0 * Forecast.DAY;

    static @Nullable Outlook of(Job job, SafeText text) {
      List<Course> states =
          evidence(job, Forecast.class)
              .filter(it -> it.bytesAfter(MONTH) > 0)
              .sorted(comparingDouble((Forecast it) -> -it.bytesAfter(MONTH)))
              .map(it ->
                  new Course(
                      text.clean(it.operator()),
                      text.clean(it.state()),
                      it.eventsPerSecond(),
                      Math.round(it.bytes()),
                      it.fillMillis(),
                      Math.round(it.bytesPerDay())))
              .toList();
      Long budget =
          evidence(job, StateBudget.class).map(StateBudget::bytes).findFirst().orElse(null);
      return states.isEmpty() ? null : new Outlook(budget, states);
    }
  }

  record Course(
      String operator,
      String name,
      double eventsPerSecond,
      long bytes,
      long fillMillis,
      long bytesPerDay) {}

  /** An operator. Its inputs are positions in the job's list. */
  record Node(
      String label,
      String name,
      int parallelism,
      List<Integer> inputs,
      long recordsIn,
      long recordsOut,
      @Nullable EventTime eventTime,
      List<State> states,
      @Nullable String location,
      @Nullable List<String> examinedFor) {

    static Node of(Operator operator, Job job, SafeText text) {
      List<String> ids = job.operators().stream().map(Operator::id).toList();
      Lateness lateness = operator.lateness();
      return new Node(
          text.clean(operator.label()),
          text.clean(operator.name()),
          operator.parallelism(),
          operator.inputs().stream().map(ids::indexOf).filter(at -> at >= 0).toList(),
          operator.recordsIn(),
          operator.recordsOut(),
          lateness == null ? null : EventTime.of(lateness),
          operator.states().stream().map(state -> State.of(state, text)).toList(),
          evidence(job, OperatorCode.class)
              .filter(code -> code.operator().equals(operator.label()))
              .flatMap(code -> Stream.ofNullable(code.location()))
              .map(text::clean)
              .findFirst()
              .orElse(null),
          Stream.concat(
                  operator.examinedFor().stream(),
                  evidence(job, Evidence.Applied.class)
                      .filter(it -> it.operator().equals(operator.label()))
                      .map(Evidence.Applied::check))
              .distinct()
              .sorted()
              .toList());
    }
  }

  record EventTime(
      long events,
      long dropped,
      boolean exact,
      long diverted,
      long worstDelayMillis,
      @Nullable Long boundMillis,
      Timeline timeline,
      Losses losses) {

    static EventTime of(Lateness lateness) {
      return new EventTime(
          lateness.events(),
          lateness.dropped(),
          lateness.exact(),
          lateness.diverted(),
          lateness.disorder().worstDelayMillis(),
          lateness.disorder().boundMillis(),
          Timeline.of(lateness.timeline()),
          new Losses(
              lateness.losses().stream().map(Lateness.Loss::boundMillis).toList(),
              lateness.losses().stream().map(Lateness.Loss::events).toList()));
    }
  }

  /** Sampled arrivals. {@code dropped} holds positions in the other three columns. */
  record Timeline(
      List<Long> arrival,
      List<@Nullable Long> timestamp,
      List<@Nullable Long> watermark,
      List<Integer> dropped) {

    /**
     * Parallel instances run at their own pace, so as recorded the watermark jumps back and forth.
     * Ordered by watermark, the arrivals are as if the instances had kept step.
     */
    static Timeline of(List<Lateness.Arrival> recorded) {
      List<Lateness.Arrival> arrivals = eachOnce(recorded);
      List<Long> order = arrivals.stream().map(Lateness.Arrival::index).sorted().toList();
      arrivals.sort(comparingLong(Lateness.Arrival::watermark));
      Timeline timeline =
          new Timeline(order, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      for (Lateness.Arrival arrival : arrivals) {
        if (arrival.dropped()) {
          timeline.dropped.add(timeline.timestamp.size());
        }
        timeline.timestamp.add(finite(arrival.timestamp()));
        timeline.watermark.add(finite(arrival.watermark()));
      }
      return timeline;
    }

    // A dropped record is noted twice: as it arrives, and as it is dropped.
    private static List<Lateness.Arrival> eachOnce(List<Lateness.Arrival> recorded) {
      Map<List<Long>, Integer> drops = new HashMap<>();
      recorded.stream()
          .filter(Lateness.Arrival::dropped)
          .forEach(
              drop -> drops.merge(List.of(drop.timestamp(), drop.watermark()), 1, Integer::sum));
      List<Lateness.Arrival> once = new ArrayList<>();
      for (Lateness.Arrival it : recorded) {
        if (it.dropped()
            || drops.merge(List.of(it.timestamp(), it.watermark()), -1, Integer::sum) < 0) {
          once.add(it);
        }
      }
      return once;
    }

    // Engines use the two extremes for "none yet" and "the end of time".
    private static @Nullable Long finite(long time) {
      return time == Long.MIN_VALUE || time == Long.MAX_VALUE ? null : time;
    }
  }

  record Losses(List<Long> boundMillis, List<Long> events) {}

  record State(
      String name,
      String kind,
      String retention,
      long unreleasedBytes,
      List<Long> events,
      List<Long> bytes,
      List<Long> entries) {

    static State of(StateHistory state, SafeText text) {
      List<StateHistory.Sample> curve = state.curves().stream().findFirst().orElse(List.of());
      return new State(
          text.clean(state.name()),
          Words.id(state.kind()),
          Words.id(state.retention()),
          state.unreleased().bytes(),
          curve.stream().map(StateHistory.Sample::events).toList(),
          curve.stream().map(sample -> sample.size().bytes()).toList(),
          curve.stream().map(sample -> sample.size().entries()).toList());
    }
  }
}
