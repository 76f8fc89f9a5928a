package io.github.flinkverify.datastream.internal.flink;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A field or method, looked up once in each class of a family. */
abstract class FlinkMember<M extends AccessibleObject & Member> implements FlinkName {

  final FlinkClass owner;
  final String name;
  final Versions versions;
  private volatile @Nullable List<M> members;

  FlinkMember(FlinkClass owner, String name, Versions versions) {
    this.owner = owner;
    this.name = name;
    this.versions = versions;
  }

  /** The member as one class declares it, or null. */
  abstract @Nullable M declaredIn(Class<?> level);

  /** Whether this version of Flink is declared to have it, and the object is of its class. */
  public boolean isIn(@Nullable Object target) {
    return !members().isEmpty() && owner.isInstance(target);
  }

  @Override
  public void resolve() {
    members();
  }

  /** The member of an object, or the static one if there is no object. */
  final M of(@Nullable Object target) {
    for (M member : members()) {
      if (target == null
          ? Modifier.isStatic(member.getModifiers())
          : member.getDeclaringClass().isInstance(target)) {
        return member;
      }
    }
    throw FlinkName.missing(name + (target == null ? "" : " in " + target.getClass().getName()));
  }

  private List<M> members() {
    List<M> found = members;
    if (found == null) {
      found = new ArrayList<>();
      if (versions.includeCurrent()) {
        for (Class<?> type : owner.classes()) {
          try {
            found.add(lookUp(type));
          } catch (LinkageError e) {
            if (!owner.isOptional(type)) {
              throw FlinkName.missing("class for a member of " + type.getName() + " (" + e + ")");
            }
          }
        }
      }
      members = found;
    }
    return found;
  }

  private M lookUp(Class<?> type) {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      M member = declaredIn(level);
      if (member != null) {
        member.setAccessible(true);
        return member;
      }
    }
    throw FlinkName.missing(name + " in " + type.getName());
  }
}
