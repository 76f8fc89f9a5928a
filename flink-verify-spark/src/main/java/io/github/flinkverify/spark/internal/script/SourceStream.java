package io.github.flinkverify.spark.internal.script;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.jspecify.annotations.Nullable;

/** One query's reading of a source. It deals a batch's rows out to the partitions in turn. */
final class SourceStream implements MicroBatchStream {

  private final Source source;
  private final ScriptedQueryInput feed;
  private final int partitions;

  private record Share(List<InternalRow> rows) implements InputPartition {}

  SourceStream(Source source, ScriptedQueryInput feed, int partitions) {
    this.source = source;
    this.feed = feed;
    this.partitions = partitions;
  }

  @Override
  public Offset initialOffset() {
    return new ScriptedQueryInput.Position(0, 0);
  }

  @Override
  public @Nullable Offset latestOffset() {
    return feed.latest(this);
  }

  @Override
  public Offset deserializeOffset(String json) {
    return ScriptedQueryInput.Position.parse(json);
  }

  @Override
  public InputPartition[] planInputPartitions(Offset start, Offset end) {
    List<InternalRow> rows =
        feed.between(
            source, (ScriptedQueryInput.Position) start, (ScriptedQueryInput.Position) end);
    Share[] shares = new Share[Math.min(partitions, rows.size())];
    Arrays.setAll(shares, i -> new Share(new ArrayList<>()));
    for (int i = 0; i < rows.size(); i++) {
      shares[i % shares.length].rows().add(rows.get(i));
    }
    return shares;
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return share -> new Reader(((Share) share).rows());
  }

  @Override
  public void commit(Offset end) {}

  @Override
  public void stop() {}

  @Override
  public String toString() {
    return source.name();
  }

  private static final class Reader implements PartitionReader<InternalRow> {
    private final List<InternalRow> rows;
    private int index = -1;

    Reader(List<InternalRow> rows) {
      this.rows = rows;
    }

    @Override
    public boolean next() {
      return ++index < rows.size();
    }

    @Override
    public InternalRow get() {
      return rows.get(index);
    }

    @Override
    public void close() {}
  }
}
