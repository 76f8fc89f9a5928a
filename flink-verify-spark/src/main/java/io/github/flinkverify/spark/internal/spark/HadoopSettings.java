package io.github.flinkverify.spark.internal.spark;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.AbstractMap;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Makes Hadoop's settings cheap to send, as every stateful operator does in every batch. */
public final class HadoopSettings {

  private HadoopSettings() {}

  /**
   * Forgets which file each setting came from. Hadoop writes that, for a thousand settings, through
   * a gzip stream each, and has no public way to leave it out.
   */
  public static void forgetOrigins(Configuration settings) {
    Reflect.set(settings, "updatingResource", new NoOrigins());
  }

  /**
   * It stays empty when Hadoop reads the files again, as it does whenever a class adds one of its
   * own.
   */
  private static final class NoOrigins extends AbstractMap<String, String[]> {
    @Override
    public String @Nullable [] put(String setting, String[] origins) {
      return null;
    }

    @Override
    public Set<Entry<String, String[]>> entrySet() {
      return Set.of();
    }
  }
}
