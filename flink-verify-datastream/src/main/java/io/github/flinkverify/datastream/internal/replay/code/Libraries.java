package io.github.flinkverify.datastream.internal.replay.code;

import java.net.URL;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** What is known of the JDK, Flink and common libraries, whose bytecode is not followed. */
final class Libraries {
  private static final String FLINK = "org.apache.flink.";
  private static final Pattern JDK =
      Pattern.compile("(java|javax|jdk|sun|com\\.sun|org\\.w3c|org\\.xml)\\..*");
  private static final Pattern SELF_CONTAINED =
      Pattern.compile(
          "(com\\.fasterxml|com\\.google\\.(common|gson|protobuf)|com\\.alibaba\\.fastjson2?|com\\.esotericsoftware"
              + "|org\\.apache\\.(commons\\.(lang3?|math3|codec|text|csv|collections4?|logging)|avro|logging|log4j|datasketches)"
              + "|org\\.(slf4j|joda|json|roaringbitmap)|scala|kotlin)\\..*");
  private static final Pattern REACHES_OUT =
      Pattern.compile(
          "java\\.net\\.(?!URI$|URLDecoder|URLEncoder|.*Exception).*|javax\\.(net|sql|naming|jms|mail|management)\\..*"
              + "|java\\.sql\\.(?!Date$|Time$|Timestamp$|.*Exception).*|java\\.(rmi|nio\\.file|nio\\.channels|util\\.prefs)\\..*"
              + "|java\\.io\\.(File.*|RandomAccessFile|PrintStream|PrintWriter|Console)|java\\.lang\\.(Process.*|Runtime)"
              + "|java\\.lang\\.reflect\\.(Method|Constructor|Proxy)|java\\.util\\.(ServiceLoader|Timer)"
              + "|java\\.util\\.concurrent\\.(.*Executor.*|ForkJoin.*|CountDownLatch|Semaphore|CyclicBarrier|locks\\.LockSupport)"
              + "|scala\\.(Console|io\\.|sys\\.).*|kotlin\\.io\\..*|com\\.google\\.common\\.io\\.(More)?Files"
              + "|org\\.apache\\.flink\\.(connector|connectors|cdc|formats\\.avro\\.registry|streaming\\.connectors|test|testutils|core\\.fs|python|api\\.common\\.io"
              + "|streaming\\.api\\.functions\\.(sink|source)|streaming\\.api\\.operators\\.(async|collect|python)|streaming\\.runtime\\.operators\\.sink"
              + "|table\\.runtime\\.operators\\.(join\\.lookup|join\\.deltajoin|ml|search|python))\\..*"
              + "|org\\.apache\\.flink\\..*\\.(StreamSink|SinkOperator)");
  private static final Pattern CALL_REACHES_OUT =
      Pattern.compile(
          "java\\.lang\\.Thread\\.(<init>|start|sleep|ofVirtual|ofPlatform|startVirtualThread)|java\\.util\\.concurrent\\.TimeUnit\\.sleep"
              + "|java\\.lang\\.System\\.(exit|setProperty|clearProperty|setOut|setErr)|java\\.lang\\.Object\\.wait|.*\\.setDefault"
              + "|java\\.util\\.concurrent\\.CompletableFuture\\..*Async|scala\\.Predef\\$\\.print.*|java\\.lang\\.Class\\.(forName|newInstance)");
  private static final Pattern READS_CLOCK =
      Pattern.compile(
          "java\\.lang\\.System\\.(currentTimeMillis|nanoTime)|(java|org\\.joda)\\.time\\.\\w+\\.now|java\\.time\\.Clock\\.(system.*|millis|instant)"
              + "|com\\.google\\.common\\.(cache\\.CacheBuilder\\.expire.*|base\\.Stopwatch\\..*)");
  private static final Pattern READS_DEFAULTS =
      Pattern.compile(
          "java\\.text\\..*|java\\.sql\\..*|java\\.util\\.(Date|Calendar|GregorianCalendar|Formatter|Scanner|Currency)\\..*|.*\\.(getDefault|systemDefault.*)"
              + "|java\\.lang\\.String\\.(format|formatted|toUpperCase|toLowerCase)|java\\.time\\.format\\..*|org\\.joda\\..*|org\\.apache\\.commons\\.lang3?\\.time\\..*");
  private static final Pattern PARSES_TIMES =
      Pattern.compile(
          "(java\\.time\\.(?!Duration|Period)|org\\.joda\\.|java\\.text\\.\\w*DateFormat).*\\.parse.*|java\\.time\\.LocalTime\\..*");
  private static final Pattern UNCHANGING =
      Pattern.compile(
          "java\\.lang\\.(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Class|Object|ThreadLocal.*)|java\\.(math|time|text|util\\.regex|util\\.logging)\\..*"
              + "|java\\.util\\.(UUID|Locale|Currency|Base64.*|Comparators.*|Collections\\$(Empty|Reverse).*)|sun\\.(nio\\.cs|util\\.calendar)\\..*"
              + "|com\\.google\\.common\\.(base\\..*|hash\\..*HashFunction|collect\\..*Immutable.*)|scala\\.(?!collection\\.(mutable|concurrent)).*"
              + "|(com\\.fasterxml|com\\.google\\.(gson|protobuf)|org\\.(slf4j|joda)|org\\.apache\\.(avro|logging|log4j|commons\\.logging))\\..*");
  private static final Pattern VALUES =
      Pattern.compile(
          "java\\.lang\\.(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Math)|java\\.(math|time)\\.\\w+"
              + "|java\\.time\\.format\\.DateTimeFormatter|java\\.util\\.(UUID|Locale|Currency|regex\\.Pattern)"
              + "|org\\.slf4j\\.Logger|com\\.google\\.gson\\.Gson|.*\\.jackson\\.databind\\.Object(Mapper|Reader|Writer)");
  private static final Pattern ONLY_READS =
      Pattern.compile(
          "java\\.lang\\.(Object|Enum)\\.(getClass|equals|hashCode|toString|name|ordinal|compareTo)|java\\.util\\.Objects\\..*"
              + "|java\\.(util\\.Date|sql\\.Timestamp)\\.(getTime|toInstant)|java\\.util\\.(Collection|List|Set)\\.(get|size|isEmpty|contains)"
              + "|org\\.apache\\.flink\\.(api\\.common\\.eventtime\\..*|api\\.java\\.tuple\\.\\w+\\.(of|<init>|getField)"
              + "|types\\.Row\\.getField(As)?|util\\.Collector\\.collect)");
  private static final Pattern PLAIN_BASES =
      Pattern.compile(
          "java\\.lang\\.(Object|Record|Enum|Comparable)|java\\.io\\.Serializable|org\\.apache\\.flink\\.api\\.common\\.(functions|eventtime)\\..*");
  private static final Map<String, Boolean> FLINKS = new ConcurrentHashMap<>();

  private Libraries() {}

  /** Whether a class is known well enough by its name alone. */
  static boolean isKnown(String type) {
    return type.startsWith("[")
        || isFlinks(type)
        || JDK.matcher(type).matches()
        || SELF_CONTAINED.matcher(type).matches();
  }

  static boolean reachesOut(String type) {
    return REACHES_OUT.matcher(type).matches();
  }

  static boolean reachesOut(String type, String method) {
    return reachesOut(type) || CALL_REACHES_OUT.matcher(type + "." + method).matches();
  }

  static boolean readsClock(String type, String method, String descriptor) {
    return READS_CLOCK.matcher(type + "." + method).matches()
        || (descriptor.equals("()V")
            && method.equals("<init>")
            && (type.equals("java.util.Date") || type.equals("org.joda.time.DateTime")));
  }

  static boolean parsesTimes(String type, String method) {
    return PARSES_TIMES.matcher(type + "." + method).matches();
  }

  static boolean readsDefaults(String type, String method) {
    return READS_DEFAULTS.matcher(type + "." + method).matches();
  }

  /** Whether using an object of a class leaves nothing in it for a test to see. */
  static boolean isUnchanging(String type) {
    return UNCHANGING.matcher(type).matches()
        || (isFlinks(type)
            && !reachesOut(type)
            && !type.contains(".accumulators.")
            && !type.contains(".metrics."));
  }

  /** Whether whatever a variable of a type holds stays as it is. */
  static boolean isValue(Class<?> type) {
    return type.isPrimitive() || type.isEnum() || VALUES.matcher(type.getName()).matches();
  }

  /**
   * Whether a method neither changes nor keeps the object that it is called on, or any that it is
   * given.
   */
  static boolean onlyReads(String type, String method) {
    return VALUES.matcher(type).matches() || ONLY_READS.matcher(type + "." + method).matches();
  }

  /** Whether a class inherits from a type no method that changes or keeps a record. */
  static boolean isPlainBase(String type) {
    return PLAIN_BASES.matcher(type).matches();
  }

  // A connector's own tests are in Flink's packages too, but not in a jar.
  private static boolean isFlinks(String type) {
    return type.startsWith(FLINK)
        && FLINKS.computeIfAbsent(
            type,
            name -> {
              URL file =
                  Libraries.class.getClassLoader().getResource(name.replace('.', '/') + ".class");
              return file == null || file.getProtocol().equals("jar");
            });
  }
}
