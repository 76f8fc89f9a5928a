package io.github.flinkverify.datastream.junit;

import static org.apache.flink.streaming.api.environment.StreamExecutionEnvironment.getExecutionEnvironment;

import java.util.Collections;
import java.util.List;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A job that counts to twelve, and one that starts again after a crash. */
final class Counting {
  static final int TOTAL = 12;

  private Counting() {}

  static DataStream<Integer> ones(StreamExecutionEnvironment env) {
    return env.fromData(Collections.nCopies(TOTAL, 1));
  }

  static List<Integer> sound(StreamExecutionEnvironment env) throws Exception {
    return ones(env).keyBy(one -> 0).reduce(Integer::sum).uid("count").executeAndCollect(99);
  }

  static List<Integer> sound() throws Exception {
    return sound(getExecutionEnvironment());
  }

  static List<Integer> faulty(StreamExecutionEnvironment env) throws Exception {
    return ones(env).keyBy(one -> 0).map(new InAField()).uid("count").executeAndCollect(99);
  }

  static List<Integer> faulty() throws Exception {
    return faulty(getExecutionEnvironment());
  }

  private static final class InAField implements MapFunction<Integer, Integer> {
    private int count;

    @Override
    public Integer map(Integer one) {
      return ++count;
    }
  }
}
