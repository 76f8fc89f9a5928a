package io.github.flinkverify.datastream.internal.replay.copy;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.SqlRows;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.replay.input.GrownInput;
import io.github.flinkverify.datastream.internal.replay.input.Round;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** What reached the copied operators from the others in the observed run, in its order. */
public final class TestInput {
  private static final int DERIVED_SAMPLES = 20;

  private final CopyPlan plan;
  private final List<Arrival> arrivals = new ArrayList<>();
  private final Map<Integer, Long> newest = new TreeMap<>();
  private final Map<Integer, Long> firstWatermarks = new HashMap<>();
  private final GrownInput grown;
  private final long start;
  private final boolean whole;
  private long bytes;

  /** One record, with the watermark that followed it or MIN_VALUE. */
  public static final class Arrival {
    private final int feeder;
    private final @Nullable OutputTag<?> tag;
    private final StreamRecord<Object> record;
    private long watermark = Long.MIN_VALUE;
    private long eventTime = Long.MIN_VALUE;

    private Arrival(int feeder, @Nullable OutputTag<?> tag, StreamRecord<Object> record) {
      this.feeder = feeder;
      this.tag = tag;
      this.record = record;
    }

    /** The index of the operator that emitted it. */
    public int feeder() {
      return feeder;
    }

    public @Nullable Object value() {
      return record.getValue();
    }

    /** The timestamp that watermarks go by, or MIN_VALUE. */
    public long eventTime() {
      return eventTime;
    }
  }

  /** Reads the logs, and runs the copied assigners once to learn each record's event time. */
  public TestInput(Harness harness, CopyPlan plan) throws Exception {
    this.plan = plan;
    List<OperatorLog> logs =
        plan.feeders().stream().flatMap(feeder -> plan.logs(feeder).stream()).toList();
    whole = plan.job().deployments().size() == 1 && logs.stream().noneMatch(OperatorLog::isFull);
    start = logs.get(0).openedAt();
    // An operator can make large records of small ones.
    plan.originals().forEach(original -> bytes += original.log().bytesEmitted());
    read(logs);
    learnEventTimes(harness);
    List<GrownInput.Sample> derived = new ArrayList<>();
    for (Original original : plan.originals()) {
      for (OperatorLog.Entry entry :
          original.log().outputs().stream()
              .filter(OperatorLog.Entry::isRecord)
              .limit(DERIVED_SAMPLES)
              .toList()) {
        derived.add(
            new GrownInput.Sample(
                original.index() + ":" + entry.tag(), entry.record().getValue(), null));
      }
    }
    grown =
        new GrownInput(
            arrivals.stream()
                .map(it ->
                    new GrownInput.Sample(
                        it.feeder + ":" + it.tag,
                        it.value(),
                        it.eventTime == Long.MIN_VALUE ? null : it.eventTime))
                .toList(),
            derived);
  }

  public List<Arrival> arrivals() {
    return arrivals;
  }

  public GrownInput grown() {
    return grown;
  }

  /** Whether it is all that the observed run had, and not only its start. */
  public boolean isWhole() {
    return whole;
  }

  /** The size of its records, and of those that the copied operators made of them. */
  public long bytes() {
    return bytes;
  }

  /** Opens copies of some operators and of those that lead to them, ready for the first record. */
  public JobCopy open(Harness harness, Collection<Original> wanted) throws Exception {
    JobCopy job = new JobCopy(harness, plan, plan.withUpstream(wanted), start);
    // In the test such an input ends, and so holds no watermark back.
    plan.feeders().stream()
        .filter(feeder -> !newest.containsKey(feeder.index()))
        .forEach(feeder -> job.idle(feeder.index()));
    return job;
  }

  /** Sends one of the test's own records and its watermark. The clock stays where it is. */
  public void send(JobCopy job, int index) {
    send(job, arrivals.get(index), arrivals.get(index).value(), 0);
  }

  /** Sends one record at the time at which it would come if the events came in real time. */
  public void sendInTime(JobCopy job, int index, Round round) throws ReflectiveOperationException {
    job.advanceClock(start + round.shiftMillis() + grown.offset(index));
    try {
      send(job, arrivals.get(index), grown.record(index, round), round.shiftMillis());
    } catch (InvocationTargetException e) {
      // A record's constructor can refuse an invented value, as a function can.
      throw new CopyFailure("", e);
    }
  }

  /**
   * Sends a whole round in real time. No later round has an earlier event, so its last watermark
   * says so.
   */
  public void sendRound(JobCopy job, Round round) throws ReflectiveOperationException {
    for (int i = 0; i < arrivals.size(); i++) {
      sendInTime(job, i, round);
    }
    newest.forEach((feeder, time) -> job.watermark(feeder, time + round.shiftMillis()));
  }

  /**
   * Sends one record in real time, of a round that overlaps others. Its own watermark would make
   * their records late, so one follows that is as far behind the present as its input needs.
   */
  public void sendAmongOthers(JobCopy job, int index, Round round)
      throws ReflectiveOperationException {
    Arrival arrival = arrivals.get(index);
    long present = round.shiftMillis() + grown.offset(index);
    job.advanceClock(start + present);
    record(job, arrival, grown.record(index, round), round.shiftMillis());
    for (int feeder : newest.keySet()) {
      job.watermark(
          feeder, firstWatermarks.computeIfAbsent(feeder, this::firstWatermark) + present);
    }
  }

  /**
   * The highest watermark at the start of a round that, rising with the clock, passes none of a
   * feeder's records and keeps its usual distance.
   */
  private long firstWatermark(int feeder) {
    long belowRecords = requireNonNull(newest.get(feeder));
    long ownHighest = Long.MIN_VALUE;
    for (int i = 0; i < arrivals.size(); i++) {
      Arrival arrival = arrivals.get(i);
      if (arrival.feeder == feeder && arrival.eventTime != Long.MIN_VALUE) {
        belowRecords = Math.min(belowRecords, arrival.eventTime - grown.offset(i) - 1);
      }
      if (arrival.feeder == feeder && arrival.watermark != Long.MIN_VALUE) {
        ownHighest = Math.max(ownHighest, arrival.watermark - grown.offset(i));
      }
    }
    return ownHighest == Long.MIN_VALUE ? belowRecords : Math.min(belowRecords, ownHighest);
  }

  private static void record(JobCopy job, Arrival arrival, @Nullable Object value, long shift) {
    long time = arrival.record.getTimestamp();
    job.record(
        arrival.feeder,
        arrival.tag,
        time == Long.MIN_VALUE
            ? arrival.record.copy(value)
            : new StreamRecord<>(value, time + shift));
  }

  private void send(JobCopy job, Arrival arrival, @Nullable Object value, long shift) {
    record(job, arrival, value, shift);
    if (arrival.watermark != Long.MIN_VALUE) {
      // A script's watermark can lie far beyond its records, and so beyond those of the next round.
      job.watermark(
          arrival.feeder,
          Math.min(arrival.watermark, requireNonNull(newest.get(arrival.feeder))) + shift);
    }
  }

  private void read(List<OperatorLog> logs) throws IOException {
    NavigableMap<Long, Map.Entry<OperatorLog, OperatorLog.Entry>> entries = new TreeMap<>();
    logs.forEach(log ->
        log.outputs().forEach(entry -> entries.put(entry.sequence(), Map.entry(log, entry))));
    Map<OperatorLog, Long> watermarks = new HashMap<>();
    Map<Integer, Arrival> last = new HashMap<>();
    Set<Integer> timed = new HashSet<>();
    for (Map.Entry<OperatorLog, OperatorLog.Entry> next : entries.values()) {
      Node feeder = next.getKey().probe().node();
      OperatorLog.Entry entry = next.getValue();
      if (entry.isRecord()) {
        StreamRecord<Object> record = entry.record();
        Arrival arrival =
            new Arrival(
                feeder.index(),
                entry.tag(),
                record.replace(SqlRows.readable(record.getValue(), entry.serializer())));
        arrivals.add(arrival);
        last.put(feeder.index(), arrival);
        bytes += entry.bytes().length;
      } else {
        watermarks.put(next.getKey(), entry.watermark());
        long lowest =
            plan.logs(feeder).stream()
                .filter(log -> log.probe().recordsOut() > 0)
                .mapToLong(log -> watermarks.getOrDefault(log, Long.MIN_VALUE))
                .min()
                .orElse(Long.MAX_VALUE);
        if (lowest != Long.MAX_VALUE && last.containsKey(feeder.index())) {
          last.get(feeder.index()).watermark = lowest;
        }
      }
      if (feeder.isFed() || (!entry.isRecord() && entry.watermark() != Long.MAX_VALUE)) {
        timed.add(feeder.index());
      }
    }
    for (Arrival arrival : arrivals) {
      arrival.eventTime =
          timed.contains(arrival.feeder) ? arrival.record.getTimestamp() : Long.MIN_VALUE;
      long time = arrival.eventTime == Long.MIN_VALUE ? arrival.watermark : arrival.eventTime;
      if (time != Long.MIN_VALUE) {
        newest.merge(arrival.feeder, time, Math::max);
      }
    }
  }

  private void learnEventTimes(Harness harness) throws Exception {
    List<Original> assigners =
        plan.originals().stream().filter(it -> it.node().role() == Node.Role.ASSIGNER).toList();
    if (assigners.isEmpty()) {
      return;
    }
    try (JobCopy job = open(harness, assigners)) {
      for (int i = 0; i < arrivals.size(); i++) {
        Arrival arrival = arrivals.get(i);
        AtomicBoolean stamped = new AtomicBoolean();
        job.tap((from, record) -> {
          if (from.node().role() == Node.Role.ASSIGNER && !stamped.getAndSet(true)) {
            arrival.eventTime = from.log().probe().origin().timeOf(record);
          }
        });
        send(job, i);
      }
    }
  }
}
