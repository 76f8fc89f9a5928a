package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.probe.Deployment;
import io.github.flinkverify.datastream.internal.submit.SubmittedJob;
import io.github.flinkverify.spi.Condition;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.client.JobCancellationException;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestGateway;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.jspecify.annotations.Nullable;

/**
 * The client that a test gets for a job. It stays valid when the job is failed and submitted again.
 */
final class JobHandle implements JobClient, CoordinationRequestGateway {
  private final WatchedJob watched;
  private final SubmittedJob job;

  JobHandle(WatchedJob watched) {
    this.watched = watched;
    this.job = watched.submitted();
  }

  @Override
  public JobID getJobID() {
    // A copy, by which a call that the test makes of the cluster is told from one of ours.
    JobID id = job.current().id();
    return new JobID(id.getLowerPart(), id.getUpperPart());
  }

  @Override
  public CompletableFuture<JobStatus> getJobStatus() {
    if (job.result().isDone()) {
      // An iterator asks as it is closed, and tells nobody.
      if (!job.collected().hasIterators()) {
        watched.notice();
      }
      return job.result()
          .handle((result, cause) ->
              cause == null
                  ? JobStatus.FINISHED
                  : cause instanceof JobCancellationException
                      ? JobStatus.CANCELED
                      : JobStatus.FAILED);
    }
    Deployment asked = job.current();
    if (asked.isOpen() && !asked.isDown() && !asked.inFlight().isStopped()) {
      return CompletableFuture.completedFuture(JobStatus.RUNNING);
    }
    return flink()
        .getJobStatus(asked.id())
        .handle(
            (status, refusal) -> asked.crashed() || status == null ? JobStatus.RESTARTING : status)
        .thenCompose(status ->
            status.isGloballyTerminalState()
                ? job.result().handle((result, cause) -> true).thenCompose(ended -> getJobStatus())
                : CompletableFuture.completedFuture(status));
  }

  @Override
  public CompletableFuture<Void> cancel() {
    if (job.collected().hasIterators()) {
      // The test has read enough, but the checks need the rest of the input.
      watched.finishInput();
    }
    return watched.cancel().thenAccept(done -> {});
  }

  @Override
  public CompletableFuture<String> stopWithSavepoint(
      boolean drain, @Nullable String folder, SavepointFormatType format) {
    watched.takenOverByTest();
    return flink().stopWithSavepoint(job.current().id(), folder, drain, format);
  }

  @Override
  public CompletableFuture<String> triggerSavepoint(
      @Nullable String folder, SavepointFormatType format) {
    watched.takenOverByTest();
    return flink().triggerSavepoint(job.current().id(), folder, false, format);
  }

  @Override
  public CompletableFuture<Map<String, Object>> getAccumulators() {
    return job.result().isDone()
        ? getJobExecutionResult().thenApply(JobExecutionResult::getAllAccumulatorResults)
        : own().getAccumulators();
  }

  @Override
  public CompletableFuture<JobExecutionResult> getJobExecutionResult() {
    watched.notice();
    return job.result().copy();
  }

  @Override
  public CompletableFuture<CoordinationResponse> sendCoordinationRequest(
      OperatorID operator, CoordinationRequest request) {
    return coordinate(operator, operator, request);
  }

  /** The same call as Flink 2 makes it. */
  public CompletableFuture<CoordinationResponse> sendCoordinationRequest(
      String uid, CoordinationRequest request) {
    return coordinate(job.probe().plan().operatorWithUid(uid), uid, request);
  }

  private CompletableFuture<CoordinationResponse> coordinate(
      @Nullable OperatorID operator, Object name, CoordinationRequest request) {
    try {
      if (operator == null || !job.collected().serves(operator)) {
        return Graphs.coordinate(own(), name, request);
      }
      if (job.probe().request().condition().has(Condition.Change.NO_INPUT)
          && !job.probe().plan().isBounded()) {
        // The test waits for output, which is all that this run is to find out.
        job.abort();
      }
      return CompletableFuture.completedFuture(job.collected().next(operator));
    } catch (InterruptedException e) {
      // The iterator would swallow this and ask again.
      job.abort();
      return CompletableFuture.failedFuture(e);
    }
  }

  private MiniCluster flink() {
    return job.cluster().flink();
  }

  private MiniClusterJobClient own() {
    return new MiniClusterJobClient(
        job.current().id(),
        flink(),
        job.loader(),
        MiniClusterJobClient.JobFinalizationBehavior.NOTHING);
  }
}
