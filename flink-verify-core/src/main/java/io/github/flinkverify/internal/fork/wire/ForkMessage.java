package io.github.flinkverify.internal.fork.wire;

import io.github.flinkverify.internal.verdict.TestResult;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request from Maven, or an event of the test JVM.
 *
 * <p>Requests travel on standard input, which no other user can read and which closes if Maven
 * dies. Events are appended to a file, where no test's output can garble them and no crash can lose
 * them.
 */
public sealed interface ForkMessage {

  /**
   * The first request.
   *
   * @param properties the system properties to set, which can hold secrets
   * @param logLevel the level of the engines' logs, unless the project configures logging itself
   * @param testClasses the folder of the compiled tests
   * @param reloaded the classpath entries to load afresh at each {@link Discover}
   */
  record Start(
      Map<String, String> properties, String logLevel, String testClasses, List<String> reloaded)
      implements ForkMessage {}

  /** Asks for the tests in some classes that meet and avoid the given JUnit tag expressions. */
  record Discover(List<String> classes, List<String> includedTags, List<String> excludedTags)
      implements ForkMessage {}

  /** Asks for discovered tests to be run. */
  record Execute(List<Node> tests) implements ForkMessage {}

  /** The last request. */
  record Quit() implements ForkMessage {}

  /**
   * Answers {@link Discover}.
   *
   * @param problems what kept any other test from being found
   */
  record Discovered(List<Node> tests, List<String> problems) implements ForkMessage {}

  /** A test, or a container of tests, has begun. */
  record Entered(Node node) implements ForkMessage {}

  /** A test has its result. */
  record Concluded(String id, TestResult result) implements ForkMessage {}

  /** A test, or a container of tests, is over. */
  record Left(Node node) implements ForkMessage {}

  /** Answers {@link Execute}. */
  record Executed() implements ForkMessage {}

  /** A test, already concluded, holds a thread that cannot be stopped. The JVM must be replaced. */
  record Stuck() implements ForkMessage {}

  /** Something has called {@code System.exit}, from the given stack. */
  record Exiting(String trace) implements ForkMessage {}

  /** No test can run, here or in another JVM. */
  record Refused(String reason) implements ForkMessage {}

  /**
   * A place in JUnit's tree of tests.
   *
   * @param id its unique id, which begins with those of its containers
   * @param outermostClass the class in which JUnit finds it, if need be through nested ones
   * @param className empty above the classes
   * @param methodName empty above the methods
   * @param invocation as in {@link TestResult}
   */
  record Node(
      String id,
      String outermostClass,
      String className,
      String methodName,
      @Nullable String invocation) {

    /** Whether the other node is this one, or lies within it. */
    public boolean covers(Node other) {
      return other.id.equals(id) || other.id.startsWith(id + "/");
    }

    /** This node's result, where the checks concluded nothing. */
    public TestResult unchecked(TestResult.Status status, TestResult.Problem problem) {
      return new TestResult(className, methodName, invocation, status, 0, problem, null);
    }
  }
}
