package io.github.flinkverify.internal.fork;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import io.github.flinkverify.internal.junit.Verdicts;
import io.github.flinkverify.internal.reflect.Reflect;
import io.github.flinkverify.internal.runner.Checkers;
import io.github.flinkverify.internal.runner.Engines;
import io.github.flinkverify.internal.system.Threads;
import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.SetupException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.platform.commons.util.AnnotationUtils;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherFactory;

/** The test JVM. Its one argument is the file to which it appends its events. */
public final class ForkMain {

  private final MavenConnection maven;
  private final ForkMessage.Start start;
  private final Settings settings;
  private final FutureTask<Void> warmUp;

  private ForkMain(MavenConnection maven, ForkMessage.Start start) throws IOException {
    this.maven = maven;
    this.start = start;
    start.properties().forEach(System::setProperty);
    reloadClasses();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    settings = Settings.load(name -> Optional.empty());
    Logs.configure(start.logLevel(), Path.of(start.testClasses()), loader);
    Suite.load().prepare();
    Checkers.requireKnown(settings);
    warmUp = new FutureTask<>(() -> Engines.all().forEach(engine -> engine.warmUp(settings)), null);
    Threads.daemon("flink-verify-warm-up", warmUp).start();
  }

  public static void main(String[] arguments) throws IOException {
    MavenConnection maven = new MavenConnection(Path.of(arguments[0]));
    Thread exitWatch = new Thread(() -> reportExit(maven), "flink-verify-exit");
    Runtime.getRuntime().addShutdownHook(exitWatch);
    int status = 0;
    try {
      new ForkMain(maven, (ForkMessage.Start) maven.take()).serve();
    } catch (Throwable e) {
      Throwable cause = e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e;
      maven.tell(
          new ForkMessage.Refused(
              cause instanceof SetupException
                  ? String.valueOf(cause.getMessage())
                  : "The tests cannot be run: " + Problems.of(cause, false).trace()));
      status = 1;
    }
    Runtime.getRuntime().removeShutdownHook(exitWatch);
    // Runs the hooks of the engines, of the tests and of a coverage agent, whatever threads remain.
    System.exit(status);
  }

  private void serve() throws Exception {
    LauncherSession session = LauncherFactory.openSession();
    try {
      for (ForkMessage request = maven.take();
          !(request instanceof ForkMessage.Quit);
          request = maven.take()) {
        if (request instanceof ForkMessage.Execute execute) {
          execute(session, execute);
        } else if (request instanceof ForkMessage.Discover discover) {
          if (reloadClasses()) {
            session.close();
            session = LauncherFactory.openSession();
          }
          maven.tell(discovery(session, Suite.load()).list(discover));
        }
      }
    } finally {
      session.close();
    }
  }

  @SuppressWarnings("try") // The subscription is only there to be closed.
  private void execute(LauncherSession session, ForkMessage.Execute request) throws Exception {
    Suite suite = Suite.load();
    TestPlan plan = discovery(session, suite).plan(request.tests());
    warmUp.get();
    Results results = new Results(plan, request.tests(), maven::tell);
    try (AutoCloseable subscription = Verdicts.listen(results)) {
      suite.run(session.getLauncher(), plan, results);
    }
    maven.tell(new ForkMessage.Executed());
    if (!start.reloaded().isEmpty()) {
      // Nobody is waiting now, and only a full collection unloads the classes of earlier runs.
      System.gc();
    }
  }

  private Discovery discovery(LauncherSession session, Suite suite) {
    return new Discovery(session.getLauncher(), suite, settings.concurrentClasses());
  }

  /** Gives this thread the project's classes as they are now, if they are not on the classpath. */
  private boolean reloadClasses() throws IOException {
    if (start.reloaded().isEmpty()) {
      return false;
    }
    if (Thread.currentThread().getContextClassLoader() instanceof URLClassLoader previous) {
      previous.close();
      forgetAnnotations();
    }
    List<URL> urls = new ArrayList<>();
    for (String entry : start.reloaded()) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    Thread.currentThread()
        .setContextClassLoader(
            new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getSystemClassLoader()));
    return true;
  }

  // JUnit remembers each annotation type for ever, and so the loader of one that is the project's.
  private static void forgetAnnotations() {
    try {
      Field cache =
          Reflect.staticField(AnnotationUtils.class, "repeatableAnnotationContainerCache");
      requireNonNull(Reflect.<Map<?, ?>>read(cache, AnnotationUtils.class)).clear();
    } catch (SetupException e) {
      // This version of JUnit has no such cache.
    }
  }

  // The thread that called System.exit is still inside that call while the hooks run.
  private static void reportExit(MavenConnection maven) {
    for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
      String trace =
          Stream.of(stack)
              .dropWhile(frame -> !isExit(frame))
              .map(frame -> "\tat " + frame + "\n")
              .collect(joining());
      if (!trace.isEmpty()) {
        maven.tell(new ForkMessage.Exiting(trace));
      }
    }
  }

  private static boolean isExit(StackTraceElement frame) {
    return frame.getClassName().equals(Runtime.class.getName())
        && frame.getMethodName().equals("exit");
  }
}
