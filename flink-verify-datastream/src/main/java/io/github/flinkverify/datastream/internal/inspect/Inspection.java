package io.github.flinkverify.datastream.internal.inspect;

import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import io.github.flinkverify.datastream.internal.run.FlinkRun;
import io.github.flinkverify.datastream.internal.script.ScriptRunner;
import io.github.flinkverify.internal.runner.OpenRuns;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Omission;
import java.util.stream.Stream;

/** The test that {@code flink-verify:inspect} runs in a project that has none. */
final class Inspection {

  private static final String NEEDS_RECORDS =
      "only the graph was read: give each source a recording";

  @PipelineTest
  void ofMain() throws Exception {
    inspect(InspectRequest.of(System.getProperties()));
  }

  private static void inspect(InspectRequest request) throws Exception {
    FlinkRun run = OpenRuns.candidates().get(0).run(FlinkRun.class);
    ScriptRunner script = new ScriptRunner(run);
    LoadedJob job = LoadedJob.of(request, run, script.wiring());
    Job seen = GraphSurvey.of(job.graph(), run.request().settings());
    run.note(GraphOutline.of(job.graph(), request.mainClass()));
    if (job.sources().isEmpty()) {
      run.note(
          "The job is run through SQL or a ready-made graph, so it can take no recording and gets no first test.");
    } else {
      FirstTest.write(job, request);
    }
    if (request.recordings().isEmpty()) {
      run.report(seen);
      Stream.of(Check.values())
          .filter(check -> check != Check.CONFIGURATION)
          .forEach(check -> run.report(Omission.inconclusive(check, NEEDS_RECORDS)));
    } else {
      run.started().review(GraphSurvey.hiddenByReplacing(job.graph(), seen));
      RecordedInput.play(job, request, script.wiring());
    }
  }
}
