package io.github.flinkverify.internal.runner;

import java.util.List;

/** One test, as its framework runs it. Its class has been set up, and stays so between runs. */
public interface RepeatableTest {
  /** The JUnit Platform's id for it. */
  String uniqueId();

  Class<?> testClass();

  /** The instances that outlive a run, since other tests share them. */
  default List<Object> sharedInstances() {
    return List.of();
  }

  /** Makes the instance for the next run, if the framework does that apart and has not yet. */
  default void prepare() throws Exception {}

  /** Runs it once, with all that its framework does for each test, and throws what fails it. */
  void run() throws Throwable;
}
