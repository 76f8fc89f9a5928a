package io.github.flinkverify.datastream.internal.probe;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.output.CollectedOutput;
import io.github.flinkverify.datastream.internal.plan.JobPlan;
import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.standin.StandIns;
import io.github.flinkverify.datastream.internal.time.ManualClock;
import io.github.flinkverify.datastream.internal.time.WatermarkedStream;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.Depth;
import io.github.flinkverify.spi.RunRequest;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.observation.Disorder;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.LatenessRecorder;
import io.github.flinkverify.spi.observation.Observation;
import io.github.flinkverify.spi.observation.Omission;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.apache.flink.api.connector.source.SourceReader;
import org.jspecify.annotations.Nullable;

/** What the probes of one job share, across its crashes. */
public final class JobProbe {

  private final RunRequest request;
  private final JobPlan plan;
  private final @Nullable ManualClock clock;
  private final UnaryOperator<SourceReader<?, ?>> readers;
  private final List<Deployment> deployments = new CopyOnWriteArrayList<>();
  private final Map<Integer, CollectedOutput> collectedOutputs = new HashMap<>();
  private final Map<Integer, LatenessRecorder> lateness = new ConcurrentHashMap<>();
  private final Map<Integer, Long> firstWaits = new ConcurrentHashMap<>();
  private final Set<Evidence> evidence = Collections.synchronizedSet(new LinkedHashSet<>());
  private final Set<Omission> omissions = Collections.synchronizedSet(new LinkedHashSet<>());
  private final AtomicLong streamSequence = new AtomicLong();
  private final List<InstanceListener> listeners = new CopyOnWriteArrayList<>();
  private final SinkRecords sinkRecords = new SinkRecords(this);
  private final StandIns standIns = new StandIns();
  private final Silences silences = new Silences(this);

  /**
   * The probe of a job that is about to start.
   *
   * @param clock its processing time, or null for the system's
   * @param readers wraps each reader of its sources
   */
  public JobProbe(
      RunRequest request,
      JobPlan plan,
      @Nullable ManualClock clock,
      UnaryOperator<SourceReader<?, ?>> readers) {
    this.request = request;
    this.plan = plan;
    this.clock = clock;
    this.readers = readers;
    listeners.add(sinkRecords);
  }

  public RunRequest request() {
    return request;
  }

  public JobPlan plan() {
    return plan;
  }

  /** Its deployments, oldest first. */
  public List<Deployment> deployments() {
    return deployments;
  }

  /** The output of each collecting sink, by the sink's index. */
  public Map<Integer, CollectedOutput> collectedOutputs() {
    return collectedOutputs;
  }

  /** Whether the run's condition has the job fail or stop, and go on from a snapshot. */
  public boolean isDisrupted() {
    return !request.condition().crashes().isEmpty() || request.condition().baseline() != null;
  }

  /** Tells a listener of each operator instance that opens from now on. */
  public void listen(InstanceListener listener) {
    listeners.add(listener);
  }

  public SinkRecords sinkRecords() {
    return sinkRecords;
  }

  public StandIns standIns() {
    return standIns;
  }

  List<InstanceListener> listeners() {
    return listeners;
  }

  /** Whether nothing will take a snapshot of the job, so that its state needs no files. */
  boolean takesNoSnapshot() {
    Observation observed = request.observed();
    return !isDisrupted()
        && !plan.graph().isCheckpointingEnabled()
        && observed != null
        && observed.evidence(Evidence.Checkpointed.class).isEmpty();
  }

  public void report(Evidence seen) {
    evidence.add(seen);
  }

  public void report(Omission omission) {
    omissions.add(omission);
  }

  /** Whether a type has been seen not to survive serialization. */
  public boolean hasBrokenType() {
    return List.copyOf(evidence).stream()
        .anyMatch(it ->
            it instanceof Evidence.TypeUse use && use.roundTrip() == Evidence.RoundTrip.BROKEN);
  }

  /** Drops the processing-time timers of a deployment that has crashed. */
  public void forgetTimers() {
    if (clock != null) {
      clock.forgetTimers();
    }
  }

  public List<Omission> omissions() {
    return List.copyOf(omissions);
  }

  /** Whether state is sampled: in the observed run, and in one that must explain a failure. */
  boolean samplesState() {
    return (request.observed() == null
            && request.settings().level(Check.STATE_GROWTH) != Settings.Level.OFF)
        || triesTypes();
  }

  /** Whether keys, types and silences are looked at. */
  boolean triesTypes() {
    return request.settings().depth() != Depth.QUICK
        && (request.observed() == null || request.condition().has(Condition.Change.EXPLAINING));
  }

  List<Evidence> evidence() {
    List<Evidence> all = new ArrayList<>(evidence);
    all.addAll(silences.evidence());
    return all;
  }

  @Nullable ManualClock clock() {
    return clock;
  }

  UnaryOperator<SourceReader<?, ?>> readers() {
    return readers;
  }

  CollectedOutput collectedOutput(Node sink) {
    return requireNonNull(collectedOutputs.get(sink.index()));
  }

  /** Where the arrivals at an operator are noted. */
  public LatenessRecorder lateness(Node node) {
    return lateness.computeIfAbsent(node.index(), index -> new LatenessRecorder());
  }

  /** Notes that an operator holds a record for a watermark, though it may have set no timer yet. */
  public void waitsFor(Node node, long watermark) {
    firstWaits.merge(node.index(), watermark, Math::min);
  }

  /** The lowest watermark that an operator was seen to wait for, or MAX_VALUE. */
  long firstTimer(Node node) {
    return instances(node).stream()
        .mapToLong(OperatorProbe::firstTimer)
        .reduce(firstWaits.getOrDefault(node.index(), Long.MAX_VALUE), Math::min);
  }

  WatermarkedStream newStream(boolean ownWatermarks) {
    return new WatermarkedStream(request.settings(), streamSequence, ownWatermarks);
  }

  Silences silences() {
    return silences;
  }

  /** Every instance that an operator has had. */
  public List<OperatorProbe> instances(Node node) {
    return deployments.stream()
        .flatMap(deployment -> deployment.everyAttempt(node).stream())
        .toList();
  }

  /** The disorder in the streams whose watermarks reach an operator. */
  Disorder disorder(Node node) {
    return plan.nearestUpstream(node, Node::isOrigin).stream()
        .flatMap(origin -> instances(origin).stream())
        .flatMap(origin -> origin.origin().watermarkedStreams().stream())
        .map(WatermarkedStream::disorder)
        .reduce(Disorder.UNKNOWN, Disorder::merge);
  }
}
