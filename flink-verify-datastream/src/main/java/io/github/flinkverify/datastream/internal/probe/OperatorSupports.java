package io.github.flinkverify.datastream.internal.probe;

import java.util.List;
import java.util.ServiceLoader;

/** Each {@link OperatorSupport} on the classpath. */
public final class OperatorSupports {

  public static final List<OperatorSupport> ALL =
      ServiceLoader.load(OperatorSupport.class, OperatorSupport.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private OperatorSupports() {}

  static boolean knowSql() {
    return ALL.stream().anyMatch(OperatorSupport::knowsSql);
  }
}
