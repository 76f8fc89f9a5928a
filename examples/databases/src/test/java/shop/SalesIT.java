package shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Allow;
import io.github.flinkverify.Check;
import io.github.flinkverify.PipelineTest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import redis.clients.jedis.Jedis;

class SalesIT {

  private static Servers servers;

  @BeforeAll
  static void startServers() throws Exception {
    servers = Servers.start();
    try (Jedis redis = new Jedis(servers.redis())) {
      redis.hset("regions", Map.of("ada", "EU", "bob", "US"));
    }
  }

  @AfterAll
  static void stopServers() throws Exception {
    if (servers != null) {
      servers.stop();
    }
  }

  @PipelineTest(exactlyOnce = true)
  void anUpsertSurvivesAReplay() throws Exception {
    storesEachOrderOnce("id bigint PRIMARY KEY", SalesJob.UPSERT);
  }

  /** It passes as a plain test. Take the allowance away, and the build fails. */
  @PipelineTest(exactlyOnce = true)
  @Allow(check = Check.RECOVERY, reason = "an insert writes a replayed order twice")
  void anInsertDoesNot() throws Exception {
    storesEachOrderOnce("id bigint", SalesJob.INSERT);
  }

  private static void storesEachOrderOnce(String idColumn, String statement) throws Exception {
    try (Connection database = DriverManager.getConnection(servers.jdbcUrl());
        Statement sql = database.createStatement()) {
      // The test runs several times, and each run needs an empty table.
      sql.execute("DROP TABLE IF EXISTS sales");
      sql.execute("CREATE TABLE sales (" + idColumn + ", region text, amount int)");

      StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
      SalesJob.store(
          env.fromData(
              new Order(1, "ada", 100),
              new Order(2, "bob", 25),
              new Order(3, "ada", 40),
              new Order(4, "eve", 7),
              new Order(5, "bob", 60)),
          servers.redis(),
          servers.jdbcUrl(),
          statement);
      env.execute();

      List<Sale> stored = new ArrayList<>();
      try (ResultSet rows = sql.executeQuery("SELECT id, region, amount FROM sales ORDER BY id")) {
        while (rows.next()) {
          stored.add(new Sale(rows.getLong(1), rows.getString(2), rows.getInt(3)));
        }
      }
      assertThat(stored)
          .containsExactly(
              new Sale(1, "EU", 100),
              new Sale(2, "US", 25),
              new Sale(3, "EU", 40),
              new Sale(4, "unknown", 7),
              new Sale(5, "US", 60));
    }
  }
}
