package io.github.flinkverify.maven.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.flinkverify.internal.system.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/** The file that takes all that the test JVMs print, up to a limit. */
public final class OutputLog implements AutoCloseable {

  private static final long LIMIT = 64L << 20;
  private static final int CHUNK = 1 << 16;

  private final OutputStream out;
  private UnaryOperator<String> mask;
  private long room = LIMIT;

  /** Starts the file afresh. All text passes through {@code mask}, in whole lines if they fit. */
  public OutputLog(Path file, UnaryOperator<String> mask) throws IOException {
    this.out = Files.newOutputStream(file);
    this.mask = mask;
  }

  @Override
  public synchronized void close() throws IOException {
    room = 0;
    out.close();
  }

  synchronized void maskWith(UnaryOperator<String> other) {
    mask = other;
  }

  /** Copies a JVM's output on a thread of its own, until the output ends. */
  Pump pump(InputStream output) {
    Pump pump = new Pump(output);
    pump.thread.start();
    return pump;
  }

  private synchronized void append(byte[] bytes, int length) {
    if (room <= 0 || length == 0) {
      return;
    }
    try {
      byte[] masked = mask.apply(new String(bytes, 0, length, UTF_8)).getBytes(UTF_8);
      out.write(masked);
      room -= masked.length;
      if (room <= 0) {
        out.write(("\nOutput beyond " + (LIMIT >> 20) + " MB is not kept.\n").getBytes(UTF_8));
      }
    } catch (IOException e) {
      // A full disk costs the log. The output must still be read, or the tests would block.
      room = 0;
    }
  }

  /** The copying of one JVM's output. */
  final class Pump {
    private static final int TAIL = 1 << 13;
    private static final long PATIENCE_MILLIS = 1_000;

    private final Thread thread;
    private volatile String tail = "";

    private Pump(InputStream output) {
      thread = Threads.daemon("flink-verify-output", () -> copy(output));
    }

    /** The last lines of a JVM that has ended, even if the log had no room for them. */
    String finish() throws InterruptedException {
      // A process that the JVM started can keep the stream open.
      thread.join(PATIENCE_MILLIS);
      return tail.length() < TAIL ? tail : tail.substring(tail.indexOf('\n') + 1);
    }

    private void copy(InputStream output) {
      byte[] buffer = new byte[CHUNK];
      int held = 0;
      try (output) {
        for (int read; (read = output.read(buffer, held, CHUNK - held)) >= 0; ) {
          held += read;
          int whole = held;
          while (whole > 0 && buffer[whole - 1] != '\n') {
            whole--;
          }
          whole = whole == 0 && held == CHUNK ? CHUNK : whole;
          keep(buffer, whole);
          held -= whole;
          System.arraycopy(buffer, whole, buffer, 0, held);
        }
      } catch (IOException e) {
        // Killing the JVM closes the stream.
      }
      keep(buffer, held);
    }

    private void keep(byte[] bytes, int length) {
      append(bytes, length);
      int from = Math.max(0, length - TAIL);
      String longer = tail + new String(bytes, from, length - from, UTF_8);
      tail = longer.substring(Math.max(0, longer.length() - TAIL));
    }
  }
}
