package io.github.flinkverify.recording;

import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import java.lang.annotation.Annotation;
import org.jspecify.annotations.Nullable;

/**
 * Honours {@code @JsonProperty} and {@code @JsonIgnore}. They are found by reflection, because the
 * user's copy of Jackson, or Flink's, is not the relocated one in this jar.
 */
final class UsersAnnotations extends NopAnnotationIntrospector {

  private static final long serialVersionUID = 1L;

  @Override
  public @Nullable PropertyName findNameForDeserialization(Annotated member) {
    return value(member, "JsonProperty") instanceof String name && !name.isEmpty()
        ? PropertyName.construct(name)
        : null;
  }

  @Override
  public boolean hasIgnoreMarker(AnnotatedMember member) {
    return value(member, "JsonIgnore") instanceof Boolean ignored && ignored;
  }

  @SuppressWarnings(
      "deprecation") // Only this method reaches a constructor parameter's annotations.
  private static @Nullable Object value(Annotated member, String annotationName) {
    if (!(member instanceof AnnotatedMember annotated) || annotated.getAllAnnotations() == null) {
      return null;
    }
    for (Annotation annotation : annotated.getAllAnnotations().annotations()) {
      if (annotation.annotationType().getSimpleName().equals(annotationName)) {
        try {
          return annotation.annotationType().getMethod("value").invoke(annotation);
        } catch (ReflectiveOperationException e) {
          throw new Refusal("@" + annotationName + " on " + member.getName() + " has no value.");
        }
      }
    }
    return null;
  }
}
