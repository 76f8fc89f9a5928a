package io.github.flinkverify.datastream.failures;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;

/** Appends numbers to a file, each once, unless it has a flaw. The last number flushes all. */
final class RowWriter extends ProcessFunction<Long, Void>
    implements CheckpointedFunction, CheckpointListener {
  private static volatile CompletableFuture<Void> failure = CompletableFuture.completedFuture(null);

  private final String file;
  private final Flaw flaw;
  private final List<Long> open = new ArrayList<>();
  private final List<Long> pending = new ArrayList<>();
  private transient ListState<Long> stored;

  enum Flaw {
    NONE,
    /** What waits for a notification is in no checkpoint. */
    STORES_NOTHING_PENDING,
    /** Each checkpoint replaces what the last one left pending. */
    REPLACES_PENDING,
    /** It writes what it holds when it is closed, and at no checkpoint. */
    FLUSHES_ONLY_IN_CLOSE,
    /** It writes at once, and only close() takes back what came before the first checkpoint. */
    CLEANS_UP_ONLY_IN_CLOSE
  }

  RowWriter(Path file, Flaw flaw) {
    this.file = file.toString();
    this.flaw = flaw;
  }

  static void write(DataStream<Long> numbers, Path file, Flaw flaw) {
    numbers.process(new RowWriter(file, flaw)).uid("writer").setParallelism(1);
  }

  /** Has a writer throw before it acts on its next notification, and completes when it does. */
  static CompletableFuture<Void> failAtNextNotification() {
    failure = new CompletableFuture<>();
    return failure;
  }

  static List<Long> rows(Path file) throws IOException {
    return Files.exists(file)
        ? Files.readAllLines(file).stream().map(Long::valueOf).sorted().toList()
        : List.of();
  }

  @Override
  public void processElement(Long number, Context context, Collector<Void> out) throws IOException {
    open.add(number);
    if (flaw == Flaw.CLEANS_UP_ONLY_IN_CLOSE) {
      Files.writeString(
          draft(), number + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
    if (number == Numbers.LAST) {
      seal();
      commit();
    }
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    if (flaw != Flaw.FLUSHES_ONLY_IN_CLOSE) {
      if (flaw == Flaw.REPLACES_PENDING) {
        pending.clear();
      }
      seal();
      stored.update(flaw == Flaw.STORES_NOTHING_PENDING ? List.of() : pending);
    }
  }

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    stored =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("pending", Types.LONG));
    if (context.isRestored()) {
      Files.deleteIfExists(draft());
    }
    stored.get().forEach(pending::add);
    pending.removeAll(rows(Path.of(file)));
    commit();
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws IOException {
    if (failure.complete(null)) {
      throw new IOException("on purpose");
    }
    commit();
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(draft());
    if (flaw == Flaw.FLUSHES_ONLY_IN_CLOSE) {
      seal();
      commit();
    }
  }

  private void seal() throws IOException {
    pending.addAll(flaw == Flaw.CLEANS_UP_ONLY_IN_CLOSE ? rows(draft()) : open);
    Files.deleteIfExists(draft());
    open.clear();
  }

  private void commit() throws IOException {
    Files.write(
        Path.of(file),
        pending.stream().map(String::valueOf).toList(),
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    pending.clear();
  }

  private Path draft() {
    return Path.of(file + ".draft");
  }
}
