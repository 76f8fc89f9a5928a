package io.github.flinkverify;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Accepts a finding that a test provokes on purpose. An allowance that matches no finding is
 * reported as a warning.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Repeatable(Allow.All.class)
public @interface Allow {

  /** The built-in check whose finding is accepted. Give either this or {@link #customCheck}. */
  Check[] check() default {};

  /** The id of a check of the project's own whose finding is accepted. */
  String customCheck() default "";

  /** The operator's uid or name, as the finding shows it. Empty means any operator. */
  String operator() default "";

  /** The highest count that is accepted. */
  long upTo() default Long.MAX_VALUE;

  /** Why the finding is acceptable. It appears in the report, and cannot be blank. */
  String reason();

  /** Holds repeated allowances. */
  @Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
  @Retention(RetentionPolicy.RUNTIME)
  @Documented
  @interface All {
    Allow[] value();
  }
}
