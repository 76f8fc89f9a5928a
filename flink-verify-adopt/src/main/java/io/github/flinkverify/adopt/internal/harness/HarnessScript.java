package io.github.flinkverify.adopt.internal.harness;

import static java.util.Objects.requireNonNullElse;

import io.github.flinkverify.datastream.internal.flink.UserValues;
import io.github.flinkverify.datastream.internal.run.FlinkRun;
import io.github.flinkverify.datastream.internal.script.ScriptRunner;
import io.github.flinkverify.datastream.internal.script.ScriptedInput;
import io.github.flinkverify.datastream.internal.script.ScriptedOutput;
import io.github.flinkverify.internal.runner.OpenRuns;
import io.github.flinkverify.internal.runner.RepeatableTest;
import io.github.flinkverify.spi.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.TwoInputTransformation;
import org.jspecify.annotations.Nullable;

/**
 * Does what a test did with a harness again, as a scripted job around a copy of the operator. The
 * first run passes if the copy emits as many records as the operator did in the test, and any later
 * one if it emits the same records as in the first.
 */
public final class HarnessScript implements RepeatableTest {
  private final String uniqueId;
  private final HarnessLog log;
  private @Nullable List<Long> firstOutput;

  public HarnessScript(String uniqueId, HarnessLog log) {
    this.uniqueId = uniqueId;
    this.log = log;
  }

  @Override
  public String uniqueId() {
    return uniqueId;
  }

  // It shares no field with the test.
  @Override
  public Class<?> testClass() {
    return HarnessScript.class;
  }

  @Override
  public void run() throws Exception {
    FlinkRun run = OpenRuns.of(uniqueId).orElseThrow().run(FlinkRun.class);
    List<Long> output =
        play(new ScriptRunner(run)).stream().map(UserValues::digest).sorted().toList();
    firstOutput = requireNonNullElse(firstOutput, output);
    if (output.size() != log.outputs()) {
      throw new AssertionError(
          "it emitted "
              + Words.count(output.size(), "record")
              + " in place of "
              + Words.number(log.outputs()));
    }
    if (!output.equals(firstOutput)) {
      throw new AssertionError("it emitted other records");
    }
  }

  private List<Object> play(ScriptRunner script) throws Exception {
    StreamExecutionEnvironment environment = script.wiring().environment();
    environment.getConfig().setGlobalJobParameters(Configuration.fromMap(log.parameters()));
    StreamOperatorFactory<Object> factory = log.factory();

    List<ScriptedInput<Object>> inputs =
        IntStream.range(0, log.inputs())
            .mapToObj(input -> script.wiring().input(log.inputType(input)))
            .toList();
    Transformation<Object> operator =
        operator(
            factory,
            inputs.stream().map(input -> input.stream().global().getTransformation()).toList());
    operator.setUid(log.name());
    ScriptedOutput<Object> output = script.wiring().output(new DataStream<>(environment, operator));
    long start = script.now();
    long[] watermarks = {Long.MIN_VALUE, Long.MIN_VALUE};
    for (HarnessLog.Step step : log.steps()) {
      if (step instanceof HarnessLog.Sent sent) {
        inputs.get(sent.input()).send(ScriptedInput.ANY, List.of(sent.value()), sent.timestamp());
      } else if (step instanceof HarnessLog.Marked mark
          && mark.watermark() > watermarks[mark.input()]) {
        watermarks[mark.input()] = mark.watermark();
        inputs.get(mark.input()).watermark(ScriptedInput.ANY, mark.watermark());
      } else if (step instanceof HarnessLog.Waited wait) {
        // A harness's clock starts at 0, and a script's in the present age.
        script.advanceClock(
            Math.max(script.now(), wait.until() < start ? start + wait.until() : wait.until()));
      }
    }
    return output.take().stream().map(ScriptedOutput.Emitted::value).toList();
  }

  private Transformation<Object> operator(
      StreamOperatorFactory<Object> factory, List<Transformation<Object>> inputs) throws Exception {
    if (inputs.size() == 1) {
      OneInputTransformation<Object, Object> one =
          new OneInputTransformation<>(inputs.get(0), log.name(), factory, log.outputType(), 1);
      one.setStateKeySelector(log.key(0));
      one.setStateKeyType(keyType());
      return one;
    }
    TwoInputTransformation<Object, Object, Object> two =
        new TwoInputTransformation<>(
            inputs.get(0), inputs.get(1), log.name(), factory, log.outputType(), 1);
    two.setStateKeySelectors(log.key(0), log.key(1));
    two.setStateKeyType(keyType());
    return two;
  }

  private @Nullable TypeInformation<Object> keyType() throws Exception {
    for (int input = 0; input < log.inputs(); input++) {
      KeySelector<Object, Object> key = log.key(input);
      Optional<HarnessLog.Sent> first = log.sent(input).findFirst();
      if (key != null && first.isPresent()) {
        return HarnessLog.typeOf(key.getKey(first.get().value()));
      }
    }
    return log.key(0) == null ? null : HarnessLog.typeOf(null);
  }
}
