package io.github.flinkverify.datastream.probe;

import java.util.List;
import java.util.ServiceLoader;

/** The specialists on the classpath. */
public final class Specialists {

  public static final List<Specialist> ALL =
      ServiceLoader.load(Specialist.class, Specialist.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private Specialists() {}
}
