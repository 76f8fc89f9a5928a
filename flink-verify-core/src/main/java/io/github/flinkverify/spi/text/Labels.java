package io.github.flinkverify.spi.text;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells apart the operators of a job that have one name and no uid, as "Map #1" and "Map #2". */
public final class Labels {
  private static final Pattern NUMBER = Pattern.compile(" #\\d+$");

  private Labels() {}

  /** The label of one of several operators with a name, counted from 1. */
  public static String numbered(String name, int number) {
    return name + " #" + number;
  }

  /** The name that it shares with the others. */
  public static String unnumbered(String label) {
    return NUMBER.matcher(label).replaceFirst("");
  }

  /**
   * Whether what a user wrote means this operator. A name with no number means all that share it.
   */
  public static boolean means(String written, @Nullable String label) {
    return label != null && (written.equals(label) || written.equals(unnumbered(label)));
  }
}
