package io.github.flinkverify.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.PipelineTest;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class SharedSessionTest {

  @PipelineTest
  void theSessionIsParallelAndListensOnlyOnLoopback(SparkSession spark) {
    assertThat(SparkSession.builder().getOrCreate()).isSameAs(spark);
    assertThat(spark.sparkContext().uiWebUrl().isDefined()).isFalse();
    assertThat(spark.conf().get("spark.driver.bindAddress")).isEqualTo("127.0.0.1");
    assertThat(spark.range(100).groupBy("id").count().javaRDD().getNumPartitions()).isEqualTo(2);
  }

  @Test
  void aTestLeavesNoSettingViewOrQueryToTheNext() throws Exception {
    Launched.quick(Jobs.class, "litters").passed();
    Launched.quick(Jobs.class, "findsNoLitter").passed();
  }

  @Test
  void aSessionThatAJobStopsIsStartedAgain() throws Exception {
    Launched.quick(Jobs.class, "stopsTheSession").passed();
    Launched.quick(Jobs.class, "findsNoLitter").passed();
  }

  @Test
  void aTestThatRunsNothingFails() throws Exception {
    assertThat(Launched.quick(Jobs.class, "onlySends").failure()).hasMessageContaining("no job");
  }

  static class Jobs {

    @PipelineTest
    void litters(SparkSession spark, Pipeline pipeline) {
      spark.conf().set("spark.sql.caseSensitive", true);
      spark.range(1).createOrReplaceTempView("litter");
      pipeline.output(pipeline.input("n INT").stream());
    }

    @PipelineTest
    void findsNoLitter(SparkSession spark) {
      assertThat(spark.catalog().tableExists("litter")).isFalse();
      assertThat(spark.streams().active()).isEmpty();
      assertThat(spark.range(1).select("ID").collectAsList()).hasSize(1);
    }

    @PipelineTest
    void stopsTheSession() throws Exception {
      try (SparkSession spark = SparkSession.builder().appName("main").getOrCreate()) {
        assertThat(spark.range(3).collectAsList()).hasSize(3);
      }
    }

    @PipelineTest
    void onlySends(Pipeline pipeline) {
      pipeline.input("n INT").send(Orders.row(1));
    }
  }
}
