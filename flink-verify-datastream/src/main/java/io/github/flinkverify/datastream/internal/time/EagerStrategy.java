package io.github.flinkverify.datastream.internal.time;

import static java.util.Objects.requireNonNull;

import io.github.flinkverify.datastream.internal.flink.IdleTimeouts;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.apache.flink.api.common.eventtime.NoWatermarksGenerator;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssignerSupplier;
import org.apache.flink.api.common.eventtime.WatermarkAlignmentParams;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.util.clock.Clock;
import org.jspecify.annotations.Nullable;

/** A job's own watermark strategy, asked for its watermark after every record. */
@SuppressWarnings("serial")
public final class EagerStrategy implements WatermarkStrategy<Object> {

  private static final ClassValue<Boolean> MARKS_IDLE =
      new ClassValue<>() {
        // A generator that idles after a minute never does so in a test, so its code must tell.
        @Override
        protected Boolean computeValue(Class<?> type) {
          try (InputStream code =
              type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return (code != null
                    && new String(code.readAllBytes(), StandardCharsets.ISO_8859_1)
                        .contains("markIdle"))
                || (type.getSuperclass() != Object.class && get(type.getSuperclass()));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  private final WatermarkStrategy<Object> strategy;
  private final boolean periodic;
  private final transient Clock clock;
  private final transient Supplier<WatermarkedStream> watermarkedStreams;

  /**
   * Wraps a strategy.
   *
   * @param periodic false if the job has turned periodic watermarks off, so that none may be asked
   *     for
   */
  public EagerStrategy(
      WatermarkStrategy<Object> strategy,
      boolean periodic,
      Clock clock,
      Supplier<WatermarkedStream> watermarkedStreams) {
    this.clock = clock;
    this.strategy = strategy;
    this.periodic = periodic;
    this.watermarkedStreams = watermarkedStreams;
  }

  /** Whether a strategy may make watermarks: any but the plain {@code noWatermarks()}. */
  public static boolean makesWatermarks(WatermarkStrategy<Object> strategy) {
    return strategy.getClass() != WatermarkStrategy.noWatermarks().getClass();
  }

  @Override
  public WatermarkGenerator<Object> createWatermarkGenerator(
      WatermarkGeneratorSupplier.Context context) {
    WatermarkGenerator<Object> own = strategy.createWatermarkGenerator(context);
    if (own instanceof NoWatermarksGenerator) {
      return own;
    }
    IdleTimeouts.use(own, clock);
    Generator generator = new Generator(own, watermarkedStreams.get(), periodic);
    if (MARKS_IDLE.get(own.getClass())) {
      generator.watermarked.canIdle();
    }

    return generator;
  }

  @Override
  public TimestampAssigner<Object> createTimestampAssigner(
      TimestampAssignerSupplier.Context context) {
    return strategy.createTimestampAssigner(context);
  }

  @Override
  public WatermarkAlignmentParams getAlignmentParameters() {
    return strategy.getAlignmentParameters();
  }

  /** The job's generator for one stream. */
  public static final class Generator implements WatermarkGenerator<Object> {
    private final WatermarkGenerator<Object> own;
    private final WatermarkedStream watermarked;
    private final boolean periodic;
    private final Watching watching = new Watching();

    private Generator(
        WatermarkGenerator<Object> own, WatermarkedStream watermarked, boolean periodic) {
      this.own = own;
      this.watermarked = watermarked;
      this.periodic = periodic;
    }

    public WatermarkedStream watermarked() {
      return watermarked;
    }

    @Override
    public void onEvent(Object event, long timestamp, WatermarkOutput output) {
      watermarked.event(event, timestamp);
      watching.output = output;
      own.onEvent(event, timestamp, watching);
      onPeriodicEmit(output);
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {
      watching.output = output;
      if (periodic) {
        own.onPeriodicEmit(watching);
      }
    }

    private final class Watching implements WatermarkOutput {
      private @Nullable WatermarkOutput output;

      @Override
      public void emitWatermark(org.apache.flink.api.common.eventtime.Watermark watermark) {
        watermarked.watermark(watermark.getTimestamp());
        requireNonNull(output).emitWatermark(watermark);
      }

      @Override
      public void markIdle() {
        watermarked.canIdle();
        requireNonNull(output).markIdle();
      }

      @Override
      public void markActive() {
        requireNonNull(output).markActive();
      }
    }
  }
}
