package io.github.flinkverify.adopt.internal.junit4;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.adopt.internal.bytecode.MethodPatch;
import io.github.flinkverify.internal.runner.RepeatableTest;
import io.github.flinkverify.spi.SetupException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has JUnit 4's runners hand over each test, between the set-up of its class and its own rules. No
 * API gets there: a class names its own runner, which may hide another within.
 */
public final class JUnit4Patch {
  private static final String RUNNER = "org.junit.runners.ParentRunner";

  private static volatile @Nullable Supplier<String> startedId;
  private static volatile @Nullable Driver driver;

  private JUnit4Patch() {}

  /** Runs a test that has been reported as started, and throws what fails it. */
  public interface Driver {
    void run(RepeatableTest test) throws Throwable;
  }

  /** Changes the runner, if JUnit 4 is there. It can be done once in a JVM. */
  public static void install() {
    // The call is in an anonymous class, whose number differs between versions.
    if (MethodPatch.exists(RUNNER)
        && Stream.iterate(1, number -> number + 1)
            .map(number -> RUNNER + "$" + number)
            .takeWhile(MethodPatch::exists)
            .allMatch(name ->
                MethodPatch.define(name, "org.junit.runners.MethodSorters", RunChildPatch::new)
                    .isEmpty())) {
      throw new SetupException(
          "This build of JUnit 4 is not supported: " + RUNNER + " lacks a method to watch.");
    }
  }

  /**
   * Sets the driver, and what tells the unique id of the test that this thread has just started.
   */
  public static void driveWith(Supplier<String> uniqueId, Driver next) {
    startedId = uniqueId;
    driver = next;
  }

  /** Called in place of {@code runChild}. Its types are left open, since JUnit 4 may be missing. */
  public static void runChild(Object runner, Object child, Object notifier) {
    JUnit4Test.runChild(runner, child, notifier, requireNonNull(startedId), requireNonNull(driver));
  }

  private static final class RunChildPatch extends MethodPatch {
    @Override
    public void visitMethodInsn(
        int opcode, String owner, String callee, String calleeType, boolean isInterface) {
      if (callee.equals("runChild")) {
        hook(JUnit4Patch.class, "runChild", "(" + "Ljava/lang/Object;".repeat(3) + ")V");
      } else {
        super.visitMethodInsn(opcode, owner, callee, calleeType, isInterface);
      }
    }
  }
}
