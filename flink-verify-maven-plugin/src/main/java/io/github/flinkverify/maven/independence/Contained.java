package io.github.flinkverify.maven.independence;

import java.util.regex.Pattern;

/**
 * The parts of libraries that stay within a test: they reach no file, socket or setting of the JVM,
 * start no thread, and wait for no real time. Whatever is not listed may do any of that. Names are
 * spelled as in class files.
 */
final class Contained {

  private static final String JDK =
      "java/("
          + any(
              "lang/((annotation|runtime)/)?[A-Z].*",
              "lang/invoke/.*",
              "util/((function|stream|regex|concurrent/atomic)/)?[A-Z].*",
              "util/concurrent/(Concurrent|CopyOnWrite|ThreadLocalRandom|TimeUnit).*",
              "(time|math|text|nio/charset)/.*",
              "nio/(ByteBuffer|file/Paths?)",
              "io/(Serial|Serializable|Closeable|PrintStream|\\w+Exception|ByteArray\\w+|Data\\w+)")
          + ")";

  // A source of the test's own is missing here, since real time decides when it counts as silent.
  private static final String FLINK =
      "org/apache/flink/("
          + any(
              "api/common/((accumulators|eventtime|functions|restartstrategy|serialization|state|time|typeinfo|typeutils)/.*|[A-Z].*)",
              "api/java/(functions|tuple|typeutils)/.*",
              "api/connector/(sink2/.*|source/(Source|lib/NumberSequenceSource))",
              "streaming/api/((checkpoint|datastream|watermark|windowing)/.*|[A-Z].*)",
              "streaming/api/environment/(StreamExecutionEnvironment|CheckpointConfig.*)",
              "streaming/api/functions/((co|windowing)/.*|[A-Z].*)",
              "streaming/api/functions/sink/(\\w+/)?((Rich)?SinkFunction.*|DiscardingSink|PrintSink)",
              "connector/datagen/source/(DataGeneratorSource|GeneratorFunction)",
              "(cep|configuration|metrics|types|core/execution)/.*",
              "core/memory/Data\\w+",
              "runtime/state/\\w+Context",
              "util/(CloseableIterator|CollectionUtil|Collector|OutputTag|Preconditions|\\w+Exception)")
          + ")";

  private static final Pattern TYPES =
      Pattern.compile(
          any(
              JDK,
              FLINK,
              "io/github/flinkverify/((datastream|recording)/)?[A-Z].*",
              "org/junit/jupiter/(api/((condition|function)/)?[A-Z].*|params/.*)",
              "org/(assertj/core/(api|data|groups)|hamcrest|opentest4j|slf4j|jspecify)/.*",
              "javax/annotation/.*"));

  private static final Pattern EXCEPTED_TYPES =
      Pattern.compile(
          any(
              "java/lang/(Thread|Process\\w*|Runtime|ClassLoader|Module\\w*|SecurityManager)(\\$.*)?",
              "java/util/(Timer|ServiceLoader|\\w*ResourceBundle|Formatter)",
              ".*/(AsyncDataStream|GlobalConfiguration)",
              // What a class does outside its tests belongs to no run, and could join another's.
              "org/junit/jupiter/api/(Timeout|BeforeAll|AfterAll)",
              "org/junit/jupiter/params/\\w+ClassInvocation"));

  private static final Pattern EXCEPTED_MEMBERS =
      Pattern.compile(
          any(
              "java/lang/System\\.(?!(arraycopy|currentTimeMillis|err|identityHashCode|lineSeparator|nanoTime|out)$).*",
              "java/lang/Class\\.(?!(cast|desiredAssertionStatus|getName|getSimpleName|isInstance)$).*",
              "java/lang/invoke/(MethodHandle|VarHandle).*",
              "java/io/PrintStream\\.(<init>|close)",
              "org/assertj/.*Assertions\\.(set|use|register).*",
              "org/apache/flink/.*\\.(?i:.*(file|socket).*|writeAs.*|writeUsing.*|create(Input|Local.*|Remote.*))"));

  // On any class, since a subclass of the project's own hides whose method it is.
  private static final Pattern EXCEPTED_NAMES =
      Pattern.compile(
          "wait|sleep|timed(Wait|Join)|assertTimeout.*|parallel([A-Z].*)?|setDefault(LocalParallelism)?");

  // Descriptors and type information fill in a serializer at most, and do so safely.
  private static final Pattern IMMUTABLE =
      Pattern.compile(
          "[ZBCSIJFD]|L("
              + any(
                  "java/lang/(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double)",
                  "java/(time/(format/)?[A-Z]\\w*(?<!Builder)|math/\\w+|nio/charset/Charset|util/(UUID|regex/Pattern))",
                  "org/slf4j/Logger",
                  "org/apache/flink/.*/(OutputTag|\\w+StateDescriptor|TypeInformation|ConfigOption|StateTtlConfig)")
              + ");");

  private Contained() {}

  static boolean isType(String type) {
    return TYPES.matcher(type).matches() && !EXCEPTED_TYPES.matcher(type).matches();
  }

  /** Whether a field or method of a contained type, or of the project's, is contained too. */
  static boolean isMember(String owner, String name) {
    return !EXCEPTED_NAMES.matcher(name).matches()
        && !EXCEPTED_MEMBERS.matcher(owner + "." + name).matches();
  }

  /** Whether no value of the type with this descriptor can change. */
  static boolean isImmutable(String descriptor) {
    return IMMUTABLE.matcher(descriptor).matches();
  }

  private static String any(String... patterns) {
    return String.join("|", patterns);
  }
}
