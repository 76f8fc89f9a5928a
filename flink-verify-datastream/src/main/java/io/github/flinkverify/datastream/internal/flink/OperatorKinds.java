package io.github.flinkverify.datastream.internal.flink;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.runtime.operators.TimestampsAndWatermarksOperator;

/** What is known of the classes of Flink's operators. */
public final class OperatorKinds {

  private static final String SQL_LIBRARY =
      "org.apache.flink.table.runtime.operators.CodeGenOperatorFactory";

  private static final FlinkClass GENERATED = sql("CodeGenOperatorFactory");
  private static final FlinkClass JANINO_LOADER =
      inSqlRuntime(
          FlinkClass.named("org.codehaus.commons.compiler.util.reflect.ByteArrayClassLoader"));
  public static final FlinkClass SQL_ROWS =
      inSqlRuntime(FlinkClass.flink("table.runtime.typeutils.RowDataSerializer"));
  private static final FlinkClass ASSIGNER =
      FlinkClass.of(TimestampsAndWatermarksOperator.class)
          .or(sql("wmassigners.WatermarkAssignerOperator"));
  private static final FlinkClass COMMITTER =
      streaming("runtime.operators.sink.CommitterOperator")
          .or(
              FlinkClass.moved(
                  "streaming.api.connector.sink2.GlobalCommitterOperator",
                  "2.0",
                  "streaming.runtime.operators.sink.GlobalCommitterOperator"));
  private static final FlinkClass SINK_WRITER =
      streaming("runtime.operators.sink.SinkWriterOperator");

  private static final FlinkClass ONLY_CALLS_ITS_CODE =
      operators("StreamMap", "StreamFilter", "StreamFlatMap")
          .or(FlinkClass.of(TimestampsAndWatermarksOperator.class));
  private static final FlinkClass BLIND_TO_TIME =
      operators(
              "StreamMap",
              "StreamFilter",
              "StreamFlatMap",
              "StreamProject",
              "StreamGroupedReduceOperator",
              "co.CoStreamMap",
              "co.CoStreamFlatMap",
              "async.AsyncWaitOperator",
              "StreamSink")
          .or(SINK_WRITER)
          .or(COMMITTER)
          .or(operators("StreamGroupedReduceAsyncStateOperator").since("2.0"))
          .or(async("AsyncStreamFlatMap").since("2.0"));

  private static final FlinkClass HANDS_ON_EVERY_RECORD =
      operators(
              "SourceOperator",
              "StreamSource",
              "ProcessOperator",
              "KeyedProcessOperator",
              "LegacyKeyedProcessOperator",
              "co.CoProcessOperator",
              "co.KeyedCoProcessOperator",
              "co.LegacyKeyedCoProcessOperator",
              "co.CoBroadcastWithKeyedOperator",
              "co.CoBroadcastWithNonKeyedOperator")
          .or(streaming("api.functions.source.ContinuousFileReaderOperator"))
          .or(ASSIGNER)
          .or(async("AsyncKeyedProcessOperator").since("2.0"))
          .or(async("co.AsyncKeyedCoProcessOperator").since("2.1"));

  private static final FlinkClass SQL_ASSIGNER_FACTORY =
      sql("wmassigners.WatermarkAssignerOperatorFactory");
  private static final FlinkClass TABLE_FILE_WRITER = tableFiles("AbstractStreamingWriter");

  /** The operators of the sink of SQL's {@code filesystem} connector. */
  public static final FlinkClass TABLE_FILE_SINK =
      TABLE_FILE_WRITER
          .or(tableFiles("PartitionCommitter"))
          .or(tableFiles("compact.CompactCoordinator"))
          .or(tableFiles("compact.CompactOperator"));

  private OperatorKinds() {}

  /**
   * Whether a factory makes the writer of SQL's {@code filesystem} connector, which commits without
   * being a sink.
   */
  public static boolean writesTableFiles(StreamOperatorFactory<?> factory) {
    return TABLE_FILE_WRITER.isInstance(Graphs.operatorOrFactory(factory));
  }

  /** A class of the SQL runtime, by its name below the package of its operators. */
  public static FlinkClass sql(String name) {
    return inSqlRuntime(FlinkClass.flink("table.runtime.operators." + name));
  }

  /** The same class, which a project has only with the SQL runtime. */
  public static FlinkClass inSqlRuntime(FlinkClass type) {
    return type.inLibraryOf(SQL_LIBRARY);
  }

  /** Whether a factory makes its operator from code that the planner has written. */
  public static boolean isGenerated(StreamOperatorFactory<?> factory) {
    return GENERATED.isInstance(factory);
  }

  /** Whether a class has been compiled from such code. */
  public static boolean isGenerated(Class<?> type) {
    return JANINO_LOADER.isInstance(type.getClassLoader());
  }

  /**
   * Whether an operator, or its function, is one of Flink's for SQL and tables, or generated from
   * one.
   */
  public static boolean isSql(Object operator) {
    Object code = Operators.userCode(operator);
    return isSqlClass(operator.getClass()) || (code != null && isSqlClass(code.getClass()));
  }

  private static boolean isSqlClass(Class<?> type) {
    Class<?> parent = type.getSuperclass();
    return FlinkJars.contain(type)
        ? type.getName().contains(".table.")
        : parent != null && isSqlClass(parent);
  }

  /**
   * Whether a factory makes an assigner, or an operator of the user's own, which can do all that
   * one does.
   */
  public static boolean mayMakeWatermarks(StreamOperatorFactory<?> factory) {
    Object maker = Graphs.operatorOrFactory(factory);
    return Graphs.strategy(factory) != null
        || SQL_ASSIGNER_FACTORY.isInstance(factory)
        || !FlinkJars.contain(maker.getClass());
  }

  /** Whether operators of a class replace the watermarks from upstream with their own. */
  public static boolean isAssigner(Class<?> type) {
    return ASSIGNER.includes(type);
  }

  /** Whether operators of a class do the same whatever the watermark is. */
  public static boolean isBlindToTime(Class<?> type) {
    return BLIND_TO_TIME.includes(type);
  }

  /**
   * Whether it is one of Flink's own that does nothing with a record but show it to the user's code
   * and hand it on.
   */
  public static boolean keepsNoRecord(Object operator) {
    return FlinkJars.contain(operator.getClass()) && ONLY_CALLS_ITS_CODE.isInstance(operator);
  }

  public static boolean isCommitter(Object operator) {
    return COMMITTER.isInstance(operator);
  }

  public static boolean isSinkWriter(Object operator) {
    return SINK_WRITER.isInstance(operator);
  }

  /** Whether it is one of Flink's own that shows every record, however late, to the user's code. */
  public static boolean dropsNothing(Object operator) {
    return FlinkJars.contain(operator.getClass())
        && (BLIND_TO_TIME.isInstance(operator) || HANDS_ON_EVERY_RECORD.isInstance(operator));
  }

  /** Whether an operator's class has code of its own for watermarks or for snapshots. */
  public static boolean handlesTimeOrSnapshots(Object operator) {
    return Stream.of(operator.getClass().getMethods())
        .filter(method ->
            method.getName().startsWith("processWatermark")
                || method.getName().equals("snapshotState"))
        .map(Method::getDeclaringClass)
        .anyMatch(type ->
            !type.isInterface()
                && !(FlinkJars.contain(type) && Modifier.isAbstract(type.getModifiers())));
  }

  private static FlinkClass tableFiles(String name) {
    return FlinkClass.flink("connector.file.table.stream." + name)
        .inLibraryOf("org.apache.flink.connector.file.table.FileSystemTableFactory");
  }

  private static FlinkClass streaming(String name) {
    return FlinkClass.flink("streaming." + name);
  }

  private static FlinkClass operators(String... names) {
    return Stream.of(names)
        .map(name -> streaming("api.operators." + name))
        .reduce(FlinkClass::or)
        .orElseThrow();
  }

  private static FlinkClass async(String name) {
    return FlinkClass.flink("runtime.asyncprocessing.operators." + name);
  }
}
