package io.github.flinkverify.spark.internal.spark;

import io.github.flinkverify.internal.reflect.Reflect;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Makes Hadoop's settings cheap to send, as every stateful operator does in every batch. */
public final class HadoopSettings {

  private HadoopSettings() {}

  /**
   * Forgets which file each setting came from. Hadoop writes that, for a thousand settings, through
   * a gzip stream each, and has no public way to leave it out.
   */
  public static void forgetOrigins(Configuration settings) {
    // Asking for the size loads the files.
    if (settings.size() > 0) {
      ((Map<?, ?>) Reflect.get(settings, "updatingResource")).clear();
    }
  }
}
