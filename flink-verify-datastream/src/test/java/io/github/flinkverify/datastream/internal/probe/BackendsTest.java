package io.github.flinkverify.datastream.internal.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.internal.system.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.util.IOUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.DBOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksMemEnv;

class BackendsTest {

  private static final String ON_WINDOWS = "C:\\Users\\me\\AppData\\Local\\Temp";

  private final List<AutoCloseable> toClose = new ArrayList<>();
  private final DBOptions options = new DBOptions().setCreateIfMissing(true);

  @BeforeAll
  static void loadRocksDb() {
    RocksDB.loadLibrary();
  }

  @AfterEach
  void close() throws Exception {
    options.close();
    IOUtils.closeAll(toClose);
  }

  @Test
  void aDatabaseInAWindowsFolderStaysOnDisk() {
    Backends.RocksDb.inMemory(options, ON_WINDOWS, toClose);

    assertThat(options.getEnv() instanceof RocksMemEnv).isFalse();
  }

  @Test
  void aDatabaseInAUnixFolderIsInMemory() {
    Backends.RocksDb.inMemory(options, "/tmp", toClose);

    assertThat(options.getEnv()).isInstanceOf(RocksMemEnv.class);
  }

  // To the in-memory file system of Flink 2's RocksDB, such a path is like one with a drive letter.
  @Test
  void aDatabaseOpensUnderAPathThatStartsWithNoSlash() throws RocksDBException, IOException {
    Path folder = Files.createTempDirectory(Path.of("target"), "rocksdb");
    toClose.add(() -> Folders.delete(folder));
    Backends.RocksDb.inMemory(options, folder.toString(), toClose);
    List<ColumnFamilyDescriptor> families =
        List.of(new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY));

    try (RocksDB database = RocksDB.open(options, folder.toString(), families, new ArrayList<>())) {
      database.put(new byte[] {1}, new byte[] {2});

      assertThat(database.get(new byte[] {1})).containsExactly(2);
    }
  }
}
