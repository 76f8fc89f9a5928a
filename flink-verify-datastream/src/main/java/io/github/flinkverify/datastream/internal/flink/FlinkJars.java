package io.github.flinkverify.datastream.internal.flink;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.security.CodeSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/**
 * Tells Flink's classes from the user's by where they come from, since both can be in any package.
 */
public final class FlinkJars {

  private static final Map<String, Boolean> JARS = new ConcurrentHashMap<>();

  private static final ClassValue<Boolean> CLASSES =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          CodeSource source = type.getProtectionDomain().getCodeSource();
          return type.getName().startsWith("org.apache.flink.")
              && source != null
              && source.getLocation() != null
              && JARS.computeIfAbsent(source.getLocation().toString(), FlinkJars::isBuiltByFlink);
        }
      };

  private FlinkJars() {}

  /** Whether a class is from a jar that the Flink project has built. */
  public static boolean contain(Class<?> type) {
    return CLASSES.get(type);
  }

  /** The same, by the class's name. One that our loader cannot find is the user's. */
  public static boolean contain(String name) {
    try {
      return contain(Class.forName(name, false, FlinkJars.class.getClassLoader()));
    } catch (ClassNotFoundException | LinkageError e) {
      return false;
    }
  }

  private static boolean isBuiltByFlink(String location) {
    if (location.endsWith("/")) {
      return false;
    }
    try (InputStream manifest =
        URI.create("jar:" + location + "!/" + JarFile.MANIFEST_NAME).toURL().openStream()) {
      return "org.apache.flink"
          .equals(new Manifest(manifest).getMainAttributes().getValue("Implementation-Vendor-Id"));
    } catch (IOException | IllegalArgumentException noManifest) {
      return false;
    }
  }
}
