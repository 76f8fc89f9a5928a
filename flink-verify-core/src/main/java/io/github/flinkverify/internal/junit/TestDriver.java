package io.github.flinkverify.internal.junit;

import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.TestDescriptor;

/** Takes over the running of some tests, so that each can run more than once for its one result. */
public interface TestDriver {
  /**
   * Whether it runs this test or, for a container with no children yet, those that it will have.
   */
  boolean takes(TestDescriptor test);

  /** Surrounds the set-up of the classes of its tests, and the making of their instances. */
  default AutoCloseable aroundSetUp(ExtensionContext context) {
    return () -> {};
  }

  /** Runs a test, and throws what fails it. */
  void run(JupiterTest test) throws Throwable;
}
