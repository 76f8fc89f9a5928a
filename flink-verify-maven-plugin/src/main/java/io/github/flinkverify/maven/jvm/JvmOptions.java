package io.github.flinkverify.maven.jvm;

import io.github.flinkverify.maven.project.Listing;
import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.maven.shared.utils.cli.CommandLineException;
import org.apache.maven.shared.utils.cli.CommandLineUtils;

/** The options of the test JVM. The user's come last, and so prevail. */
public final class JvmOptions {

  // What Flink's distribution opens, and no more: a type that needs more would fail in production.
  private static final String FLINK_PACKAGES =
      "java.lang java.lang.reflect java.io java.net java.nio java.text java.time java.util"
          + " java.util.concurrent java.util.concurrent.atomic java.util.concurrent.locks sun.nio.ch";
  private static final String SPARK_PACKAGES =
      " java.lang.invoke jdk.internal.ref sun.nio.cs sun.security.action sun.util.calendar";

  static final List<String> OPTION_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private static final Pattern COLLECTOR =
      Pattern.compile("-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC");
  private static final Pattern LATE_PROPERTY = Pattern.compile("[@$]\\{([^}]+)}");

  private JvmOptions() {}

  /**
   * The defaults, then the user's options.
   *
   * @param environment that of the JVM, which can hold options too
   */
  public static List<String> of(List<String> user, Map<String, String> environment, boolean spark) {
    List<String> options = new ArrayList<>();
    // Tests end before the optimising compiler or a concurrent collector has paid for itself.
    options.add("-XX:TieredStopAtLevel=1");
    // Most of an engine's code runs a few times for each job, and would stay interpreted for long.
    options.add("-XX:Tier3InvocationThreshold=20");
    options.add("-XX:Tier3MinInvocationThreshold=10");
    options.add("-XX:Tier3CompileThreshold=200");
    options.add("-XX:Tier0InvokeNotifyFreqLog=4");
    // With one tier the JVM reserves 48 MB for compiled code, which a SQL planner overflows.
    options.add("-XX:ReservedCodeCacheSize=240m");
    Stream<String> inherited =
        OPTION_VARIABLES.stream().map(name -> environment.getOrDefault(name, ""));
    if (Stream.concat(user.stream(), inherited).noneMatch(COLLECTOR.asPredicate())) {
      options.add("-XX:+UseSerialGC");
    }
    // Spares the full collections that loading an engine's classes would set off.
    options.add("-XX:MetaspaceSize=256m");
    // After an OutOfMemoryError on any of its threads, the cluster cannot be trusted.
    options.add("-XX:+ExitOnOutOfMemoryError");
    // A killed JVM would leave its file of counters in the system's temporary folder.
    options.add("-XX:+PerfDisableSharedMem");
    options.add("-ea");
    // Flink runs without its own assertions in production, and they slow every call within it.
    options.add("-da:org.apache.flink...");
    for (String name : (FLINK_PACKAGES + (spark ? SPARK_PACKAGES : "")).split(" ", -1)) {
      options.add("--add-opens=java.base/" + name + "=ALL-UNNAMED");
    }
    options.add("--add-exports=java.base/sun.net.util=ALL-UNNAMED");
    options.add("--enable-native-access=ALL-UNNAMED");
    // As a property, which the versions of Java that have no such option ignore.
    options.add("-Dsun.misc.unsafe.memory.access=allow");
    if (spark) {
      options.add("-Dio.netty.tryReflectionSetAccessible=true");
    }
    options.addAll(user);
    return options;
  }

  /**
   * Splits an argLine as Failsafe does, after filling in the properties that other plugins have set
   * since the pom was read.
   *
   * @param properties gives null for a property that is not set
   */
  public static List<String> parse(String argLine, UnaryOperator<String> properties) {
    String filled =
        LATE_PROPERTY
            .matcher(argLine)
            .replaceAll(found -> Matcher.quoteReplacement(valueOf(found, properties)));
    try {
      return List.of(CommandLineUtils.translateCommandline(filled.replaceAll("\\s", " ")));
    } catch (CommandLineException e) {
      // Its message would quote the line, secrets and all.
      throw new SetupException("argLine has a quote that is never closed.");
    }
  }

  /**
   * The options that keep assertions on in those of the project's packages that are named like
   * Flink's, as a connector's are.
   */
  public static List<String> ownAssertions(List<Path> projectCode) {
    Set<String> options = new TreeSet<>();
    for (Path entry : projectCode) {
      try {
        for (String name : Listing.namesIn(entry)) {
          if (name.startsWith("org/apache/flink/") && name.endsWith(".class")) {
            options.add(
                "-ea:" + name.substring(0, name.lastIndexOf('/')).replace('/', '.') + "...");
          }
        }
      } catch (IOException e) {
        // The JVM will say what is wrong with the jar, if it matters.
      }
    }
    return List.copyOf(options);
  }

  /** The option that makes the JVM wait for a debugger on this machine. */
  public static String debugger(int port) {
    return "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=localhost:" + port;
  }

  private static String valueOf(MatchResult reference, UnaryOperator<String> properties) {
    String value = properties.apply(reference.group(1));
    if (value != null) {
      return value;
    }
    // JaCoCo sets it only in builds that measure coverage.
    if (reference.group(1).equals("argLine")) {
      return "";
    }
    throw new SetupException("argLine refers to " + reference.group() + ", which is not set.");
  }
}
