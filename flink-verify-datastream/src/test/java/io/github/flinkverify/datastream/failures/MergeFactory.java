package io.github.flinkverify.datastream.failures;

import java.util.List;
import org.apache.flink.streaming.api.operators.AbstractInput;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorV2;
import org.apache.flink.streaming.api.operators.MultipleInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** Makes an operator that passes on the records of two inputs. */
final class MergeFactory extends AbstractStreamOperatorFactory<Long> {
  @Override
  @SuppressWarnings("unchecked")
  public <T extends StreamOperator<Long>> T createStreamOperator(
      StreamOperatorParameters<Long> parameters) {
    return (T) new Merge(parameters);
  }

  @Override
  @SuppressWarnings("rawtypes")
  public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
    return Merge.class;
  }

  private static final class Merge extends AbstractStreamOperatorV2<Long>
      implements MultipleInputStreamOperator<Long> {
    Merge(StreamOperatorParameters<Long> parameters) {
      super(parameters, 2);
    }

    @Override
    @SuppressWarnings("rawtypes")
    public List<org.apache.flink.streaming.api.operators.Input> getInputs() {
      return List.of(input(1), input(2));
    }

    private AbstractInput<Long, Long> input(int number) {
      return new AbstractInput<>(this, number) {
        @Override
        public void processElement(StreamRecord<Long> record) {
          output.collect(record);
        }
      };
    }
  }
}
