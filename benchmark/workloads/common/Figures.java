package workload;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.nio.file.Files;
import java.nio.file.Path;

/** What tests measure from inside their JVM, for the benchmark to read. */
final class Figures {

  private Figures() {}

  static void note(String name, double value) throws IOException {
    Files.writeString(Path.of("figures.properties"), name + "=" + value + "\n", CREATE, APPEND);
  }

  /** Notes what the JVM holds, at every {@code mark}th count. */
  static void resources(int count) throws IOException {
    if (count % Sizes.of("mark") != 0) {
      return;
    }
    System.gc();
    note("heap." + count, ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getName().equals("Metaspace")) {
        note("metaspace." + count, pool.getUsage().getUsed());
      }
    }
    note("threads." + count, ManagementFactory.getThreadMXBean().getThreadCount());
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    note("files." + count, system.getOpenFileDescriptorCount());
  }
}
