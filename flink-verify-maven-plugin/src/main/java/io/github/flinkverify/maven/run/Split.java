package io.github.flinkverify.maven.run;

import io.github.flinkverify.spi.SetupException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of several even parts of a list.
 *
 * @param index from 1 to {@code count}
 */
public record Split(int index, int count) {

  private static final Pattern FRACTION = Pattern.compile("(\\d{1,6})\\s*/\\s*(\\d{1,6})");

  /** Reads a shard such as {@code 2/5}. */
  public static Split parse(String shard) {
    Matcher parts = FRACTION.matcher(shard.strip());
    if (parts.matches()) {
      Split split = new Split(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
      if (split.index >= 1 && split.index <= split.count) {
        return split;
      }
    }
    throw SetupException.refusing("shard", shard, "like 2/5: one of 1/5 to 5/5");
  }

  /** This part. Neighbours stay together, so that few classes are set up more than once. */
  <T> List<T> of(List<T> all) {
    long size = all.size();
    return all.subList((int) (size * (index - 1) / count), (int) (size * index / count));
  }
}
