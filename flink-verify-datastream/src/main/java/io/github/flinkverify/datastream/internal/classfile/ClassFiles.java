package io.github.flinkverify.datastream.internal.classfile;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.ClassNode;

/** Parses class files with the ASM that Flink brings. */
public final class ClassFiles {
  private ClassFiles() {}

  /**
   * It is empty for a class that was made at run time, such as a mock or a proxy.
   *
   * @param options those of {@link ClassReader}
   */
  public static Optional<ClassNode> parse(Class<?> type, int options) {
    try (InputStream file =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      if (file == null) {
        return Optional.empty();
      }
      byte[] bytes = file.readAllBytes();
      // ASM refuses a version that is newer than itself, though the instructions are the same.
      bytes[7] = (byte) Math.min(bytes[7], Opcodes.V17);
      ClassNode parsed = new ClassNode();
      new ClassReader(bytes).accept(parsed, options);
      return Optional.of(parsed);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
