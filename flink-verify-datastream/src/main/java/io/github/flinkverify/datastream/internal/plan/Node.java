package io.github.flinkverify.datastream.internal.plan;

import static java.util.Objects.requireNonNullElse;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.flink.Sequences;
import io.github.flinkverify.datastream.internal.flink.UserValues;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.jspecify.annotations.Nullable;

/**
 * One operator of a job.
 *
 * @param index its place among the job's operators, upstream first
 * @param streamId the id that its tasks know it by
 * @param inputs the indexes of the operators that feed it
 * @param inputTag the id of the side output that it reads, if that is its one input
 * @param readTags the ids of its side outputs that some operator reads
 * @param shipsRecords whether its output crosses to another task, and so is serialized
 */
public record Node(
    int index,
    int streamId,
    String name,
    @Nullable String uid,
    Role role,
    StreamOperatorFactory<?> factory,
    OperatorID operatorId,
    JobVertex vertex,
    int parallelism,
    List<Integer> inputs,
    @Nullable String inputTag,
    Set<String> readTags,
    boolean shipsRecords) {

  /** What an operator is to the probes. */
  public enum Role {
    SOURCE,
    SOURCE_FUNCTION,
    /** A {@link FedSource}. */
    FED_SOURCE,
    /** It replaces the watermarks from upstream with its own. */
    ASSIGNER,
    /** A sink whose records the test reads: an iterator's, or a script's output. */
    COLLECTOR,
    OTHER
  }

  /** What findings call it. */
  public String label() {
    return uid == null ? name : uid;
  }

  /** Whether it is a source that emits only what the test hands to it. */
  public boolean isFed() {
    return role == Role.FED_SOURCE;
  }

  public boolean isSource() {
    return role == Role.SOURCE || role == Role.SOURCE_FUNCTION || role == Role.FED_SOURCE;
  }

  /** Whether watermarks can start here. */
  public boolean isOrigin() {
    return isSource() || role == Role.ASSIGNER;
  }

  /** The source or source function of a source. For an input format, it is the factory. */
  public Object source() {
    return requireNonNullElse(Graphs.source(factory), factory);
  }

  /** Whether its source, sink, function or operator is not one that comes with Flink. */
  public boolean runsUsersCode() {
    return role != Role.COLLECTOR && role != Role.FED_SOURCE && !UserValues.isForeign(codeClass());
  }

  /** The class of its source, sink or function, or else of the operator or its factory. */
  public Class<?> codeClass() {
    Object code = isSource() ? source() : Graphs.sink(factory);
    return (code != null ? code : Graphs.operatorOrFactory(factory)).getClass();
  }

  /** Whether it is a source that says it will end, and can be read to that end. */
  public boolean isBounded() {
    return isSource()
        && !Sequences.isEndless(source())
        && (source() instanceof Source<?, ?, ?> source
            ? source.getBoundedness() == Boundedness.BOUNDED
            : Graphs.isInMemory(source()));
  }
}
