package io.github.flinkverify;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Marks a test whose stream jobs run in parallel on the shared cluster, under flink-verify's
 * checks.
 *
 * <p>The method is an ordinary JUnit test. Above {@code quick} depth it runs more than once, each
 * time with all that JUnit does for a test: a fresh instance, its set-up and tear-down, and every
 * extension. It can be combined with {@code @ParameterizedTest}, and can annotate an annotation of
 * your own.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Test
@Tag(PipelineTest.TAG)
@ExtendWith(io.github.flinkverify.internal.junit.PipelineExtension.class)
public @interface PipelineTest {

  /** The tag on every pipeline test, by which Surefire and Failsafe can leave them out. */
  String TAG = "flink-verify";

  /** The parallelism of this test's jobs, or 0 for the project's setting. */
  int parallelism() default 0;

  /** The time that one run of this test may take, or 0 for the project's setting. */
  int timeoutSeconds() default 0;

  /** Whether the output must hold no duplicates when a crash makes the job replay its input. */
  boolean exactlyOnce() default false;
}
