package io.github.flinkverify.internal.fork;

import io.github.flinkverify.internal.fork.wire.ForkMessage;
import io.github.flinkverify.internal.fork.wire.Wire;
import io.github.flinkverify.internal.system.Folders;
import io.github.flinkverify.internal.system.Threads;
import java.io.DataInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** This JVM's line to Maven. If Maven dies, so does this JVM. */
final class MavenConnection {

  private final Path folder;
  private final OutputStream events;
  private final BlockingQueue<ForkMessage> requests = new LinkedBlockingQueue<>();

  /** Connects through standard input and a file, whose folder belongs to this JVM alone. */
  MavenConnection(Path eventFile) throws IOException {
    folder = eventFile.toAbsolutePath().resolve("..").normalize();
    // Not a channel, which a test's interrupt would close.
    events = new FileOutputStream(eventFile.toFile(), true);
    DataInputStream input = new DataInputStream(System.in);
    System.setIn(InputStream.nullInputStream());
    Threads.daemon("flink-verify-maven", () -> listen(input)).start();
  }

  ForkMessage take() throws InterruptedException {
    // A test can leave the thread interrupted.
    Thread.interrupted();
    return requests.take();
  }

  synchronized void tell(ForkMessage event) {
    try {
      Wire.write(event, events);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void listen(DataInputStream input) {
    try {
      ForkMessage request;
      do {
        request = Wire.read(input);
        requests.add(request);
      } while (!(request instanceof ForkMessage.Quit));
      // An exiting JVM waits 300 ms for a thread that is still reading, so now watch Maven itself.
      ProcessHandle.current().parent().ifPresent(maven -> maven.onExit().thenRun(this::perish));
    } catch (IOException e) {
      perish();
    }
  }

  // Shutdown hooks are skipped: one that hangs would leave this JVM with nobody to end it.
  private void perish() {
    try {
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
      Folders.tryToDelete(folder);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
