package io.github.flinkverify.table.internal.state;

import io.github.flinkverify.datastream.internal.plan.Node;
import io.github.flinkverify.datastream.internal.state.Advice;
import io.github.flinkverify.spi.observation.StateHistory;
import io.github.flinkverify.table.internal.flink.Planned;
import io.github.flinkverify.table.internal.flink.SqlKinds;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names the SQL operation behind a state, and what a query can do to release it. */
public final class SqlAdvice implements Advice {

  private static final String TTL = "set table.exec.state.ttl";
  private static final String TTL_OR_HINT = TTL + ", give it a STATE_TTL hint";

  private static final Pattern CLAUSE =
      Pattern.compile("\\b(?:where|groupBy|key|partitionBy)=\\[(?!.*__TEMPORAL)[^\\]\\n]*]");
  private static final Pattern KIND = Pattern.compile("[A-Za-z]*");

  private final Node node;
  private final boolean limitedPerKey;

  private SqlAdvice(Node node, boolean limitedPerKey) {
    this.node = node;
    this.limitedPerKey = limitedPerKey;
  }

  /** The advice for an operator that the planner made. */
  public static Advice of(Node node, Object operator) {
    return new SqlAdvice(node, Planned.is(operator, SqlKinds.LIMITED_PER_KEY));
  }

  @Override
  public StateHistory.Retention retention(String state, StateHistory.Kind kind) {
    return limitedPerKey
        ? StateHistory.Retention.LIMITED_PER_KEY
        : StateHistory.Retention.UNLIMITED;
  }

  @Override
  public boolean takesUid() {
    return false;
  }

  @Override
  public String remedy(String state, StateHistory.Kind kind) {
    Matcher name = KIND.matcher(node.name());
    return switch (name.lookingAt() ? name.group() : "") {
      case "Join", "MultiJoin" ->
          say(
              "a regular JOIN",
              "every row of both sides",
              TTL_OR_HINT + ", or make it an interval, window or temporal join");
      case "GroupAggregate",
          "GlobalGroupAggregate",
          "IncrementalGroupAggregate",
          "GroupTableAggregate" ->
          say(
              "a GROUP BY or DISTINCT with no window",
              "every group",
              TTL_OR_HINT
                  + ", or group by a window. Each row renews the time to live of its group, so only a window limits an aggregate that collects values, such as LISTAGG");
      case "Deduplicate" ->
          say(
              "a deduplication with ROW_NUMBER()",
              "every key",
              TTL + ", or deduplicate within a window");
      case "Rank", "SortLimit", "Limit" ->
          say(
              "a Top-N or deduplication with ROW_NUMBER()",
              "the rows of every partition",
              TTL + ", or rank within a window");
      case "OverAggregate" ->
          say(
              "an OVER aggregation",
              "every partition",
              TTL + ", or bound it with RANGE BETWEEN INTERVAL");
      case "TemporalJoin" -> say("a temporal join", "the last version of every key", TTL);
      case "ChangelogNormalize" ->
          say(
              "reading an upsert table",
              "the last row of every key",
              TTL + ", or delete keys that are done with");
      case "SinkMaterializer" ->
          say(
              "writing to a table whose primary key is not the query's",
              "every row",
              TTL + ", or give the table the query's key");
      case "Match" ->
          say("MATCH_RECOGNIZE", "its partial matches", "limit the pattern with WITHIN");
      case "WindowTableFunction" ->
          say(
              "a SESSION window that is not aggregated",
              "a counter for every partition",
              "aggregate by the window");
      default -> TTL + ", or do the work within a window";
    };
  }

  private String say(String operation, String kept, String fix) {
    Matcher clause = CLAUSE.matcher(Planned.description(node));
    return operation
        + (clause.find() ? " (" + clause.group() + ")" : "")
        + " keeps "
        + kept
        + " for ever, so "
        + fix;
  }
}
