package io.github.flinkverify.datastream.internal.run;

import io.github.flinkverify.datastream.internal.flink.Graphs;
import io.github.flinkverify.datastream.internal.probe.Deployment;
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
import org.apache.flink.streaming.api.operators.collect.CollectResultFetcher;
import org.jspecify.annotations.Nullable;

/**
 * The client that a test gets for a job. It stays valid when the job is crashed and resubmitted.
 */
final class JobHandle implements JobClient, CoordinationRequestGateway {

  private final WatchedJob job;

  JobHandle(WatchedJob job) {
    this.job = job;
  }

  @Override
  public JobID getJobID() {
    return job.current().id();
  }

  @Override
  public CompletableFuture<JobStatus> getJobStatus() {
    try {
      // An iterator asks before each fetch, and would sleep if that brought nothing.
      if (isCalledFromIterator("next") && job.collected().awaitRecords()) {
        return CompletableFuture.completedFuture(JobStatus.RUNNING);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return CompletableFuture.failedFuture(e);
    }
    if (job.result().isDone()) {
      job.notice();
      return job.result()
          .handle(
              (result, cause) ->
                  cause == null
                      ? JobStatus.FINISHED
                      : cause instanceof JobCancellationException
                          ? JobStatus.CANCELED
                          : JobStatus.FAILED);
    }
    Deployment asked = job.current();
    return flink()
        .getJobStatus(asked.id())
        .handle(
            (status, refusal) -> asked.crashed() || status == null ? JobStatus.RESTARTING : status)
        .thenCompose(
            status ->
                status.isGloballyTerminalState()
                    ? job.result()
                        .handle((result, cause) -> true)
                        .thenCompose(ended -> getJobStatus())
                    : CompletableFuture.completedFuture(status));
  }

  @Override
  public CompletableFuture<Void> cancel() {
    if (isCalledFromIterator("cancelJob")) {
      // The test has read enough, but the checks need the rest of the input.
      job.end();
    }
    return job.cancel().thenAccept(done -> {});
  }

  @Override
  public CompletableFuture<String> stopWithSavepoint(
      boolean drain, @Nullable String folder, SavepointFormatType format) {
    takenOverByTest();
    return flink().stopWithSavepoint(getJobID(), folder, drain, format);
  }

  @Override
  public CompletableFuture<String> triggerSavepoint(
      @Nullable String folder, SavepointFormatType format) {
    takenOverByTest();
    return flink().triggerSavepoint(getJobID(), folder, false, format);
  }

  @Override
  public CompletableFuture<Map<String, Object>> getAccumulators() {
    return job.result().isDone()
        ? getJobExecutionResult().thenApply(JobExecutionResult::getAllAccumulatorResults)
        : own().getAccumulators();
  }

  @Override
  public CompletableFuture<JobExecutionResult> getJobExecutionResult() {
    job.notice();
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
      return operator != null && job.collected().serves(operator)
          ? CompletableFuture.completedFuture(job.collected().next(operator))
          : Graphs.coordinate(own(), name, request);
    } catch (Exception e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private void takenOverByTest() {
    job.crashes().abandon();
    Omissions.noRestore("the test takes savepoints itself").forEach(job.probe()::report);
  }

  private MiniCluster flink() {
    return job.cluster().flink();
  }

  private MiniClusterJobClient own() {
    return new MiniClusterJobClient(
        getJobID(), flink(), job.loader(), MiniClusterJobClient.JobFinalizationBehavior.NOTHING);
  }

  // The iterator has this very client, and SQL's cannot be given another.
  private static boolean isCalledFromIterator(String method) {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .limit(4)
                    .anyMatch(
                        frame ->
                            frame.getClassName().equals(CollectResultFetcher.class.getName())
                                && frame.getMethodName().equals(method)));
  }
}
