package io.github.flinkverify.spark.internal.script;

import io.github.flinkverify.Check;
import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.spark.internal.query.Queries;
import io.github.flinkverify.spark.internal.query.QueryWatch;
import io.github.flinkverify.spark.internal.query.StateReader;
import io.github.flinkverify.spi.Condition;
import io.github.flinkverify.spi.observation.Evidence;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.text.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Stores a query's checkpoint in mid-input, or has the query go on from a stored one.
 *
 * @param emptyBatch runs a batch with no rows, which is when Spark first opens its state
 */
record Baseline(Condition.Baseline stored, Queries queries, Runnable emptyBatch) {

  // What Spark 4 keeps in these folders has the absolute paths of other files of the checkpoint.
  private static final String NAMES_ITS_PLACE = "_metadata/v2";
  private static final String HERE = "${checkpoint}";
  private static final String FIX =
      "keep the query's sources, its stateful operators, their keys and their aggregates as they"
          + " were, or deploy it with a new checkpoint location.";

  private record Keys(long count, long digest) {
    static Keys of(StateReader state) {
      return new Keys(state.size().keys(), state.keyDigest());
    }
  }

  void apply(SteppedQuery query) {
    QueryWatch watch = query.watch();
    Path folder = stored.folder().resolve(Integer.toString(watch.index()));
    if (stored.storing()) {
      copy(query.checkpoint(), folder, text -> text.replace(query.checkpointAddress(), HERE));
    } else if (Files.isDirectory(folder)) {
      restore(query, folder);
    } else {
      queries.add(
          Omission.inconclusive(
              Check.UPGRADE, "the baseline has no checkpoint of " + watch.name()));
    }
  }

  // Spark compares only the types of stored keys, so it would restore one grouping into another.
  private void restore(SteppedQuery query, Path folder) {
    QueryWatch watch = query.watch();
    List<StateReader> today = watch.states();
    List<Keys> built = today.stream().map(Keys::of).toList();
    try {
      query.restart(checkpoint -> {
        Folders.delete(checkpoint);
        copy(folder, checkpoint, text -> text.replace(HERE, query.checkpointAddress()));
      });
      emptyBatch.run();
    } catch (Exception e) {
      boolean one = today.stream().map(StateReader::operator).distinct().count() == 1;
      String place = one ? today.get(0).operator() : watch.name();
      watch.add(new Evidence.Mismatch(place, null, true, Failures.summary(e), FIX));
      throw e;
    }
    watch.add(
        new Evidence.Applied(
            "",
            Check.UPGRADE.id(),
            "for " + watch.name(),
            "a restore of " + watch.name() + " from its baseline"));
    List<StateReader> restored = watch.states();
    for (int i = 0; i < restored.size(); i++) {
      StateReader state = restored.get(i);
      Keys keys = Keys.of(state);
      if (!keys.equals(built.get(i))) {
        String detail =
            "It has %s, and they differ from the %s that today's query makes of the same rows."
                .formatted(Words.count(keys.count(), "key"), Words.number(built.get(i).count()));
        watch.add(new Evidence.Mismatch(state.operator(), state.name(), false, detail, FIX));
      }
    }
  }

  private static void copy(Path from, Path to, UnaryOperator<String> relocate) {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        // Hadoop's hidden checksums would fail once version control has changed a line's end.
        if (!file.getFileName().toString().startsWith(".")) {
          Path target = to.resolve(from.relativize(file));
          Path folder = Files.createDirectories(target.getParent());
          if (folder.endsWith(NAMES_ITS_PLACE)) {
            Files.writeString(target, relocate.apply(Files.readString(file)));
          } else {
            Files.copy(file, target);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
