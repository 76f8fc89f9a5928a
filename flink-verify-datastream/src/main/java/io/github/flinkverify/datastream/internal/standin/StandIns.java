package io.github.flinkverify.datastream.internal.standin;

import io.github.flinkverify.datastream.internal.plan.Node;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.connector.source.Source;

/** The logs of one job's sources, which outlive its deployments. */
public final class StandIns {
  private final Map<List<Integer>, SourceLog<?>> logs = new ConcurrentHashMap<>();
  private final Map<Integer, StoredPositions> positions = new ConcurrentHashMap<>();

  /** The log of a source's subtask. */
  @SuppressWarnings("unchecked")
  public <E> SourceLog<E> log(Node source, int subtask) {
    return (SourceLog<E>)
        logs.computeIfAbsent(
            List.of(source.index(), subtask),
            key -> new SourceLog<E>(SourceLog.mayBeConsuming(source.source())));
  }

  /** What is known of how a source of the newer kind stores its position. */
  public StoredPositions positions(Node source) {
    return positions.computeIfAbsent(
        source.index(), index -> new StoredPositions((Source<?, ?, ?>) source.source()));
  }

  /** Whether a source's records come from its logs after a failure. */
  public boolean standsInFor(Node source) {
    StoredPositions known = positions.get(source.index());
    return known == null
        ? !logs(source).isEmpty()
        : known.isStub() || logs(source).stream().anyMatch(SourceLog::stoodIn);
  }

  /** Whether a source's readers have had splits, and yet no checkpoint has held one. */
  public boolean storedNoSplit(Node source) {
    StoredPositions known = positions.get(source.index());
    return known != null && !known.storedAny();
  }

  public List<SourceLog<?>> logs(Node source) {
    return logs.entrySet().stream()
        .filter(it -> it.getKey().get(0) == source.index())
        .<SourceLog<?>>map(Map.Entry::getValue)
        .toList();
  }

  /** Notes that no failure is to come. */
  public void stopKeeping() {
    logs.values().forEach(SourceLog::stopKeeping);
  }
}
