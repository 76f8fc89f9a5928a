package io.github.flinkverify.maven.independence;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * What one class file refers to.
 *
 * @param types every class that it names
 * @param words the words in its text that could name a class, as a {@code @MethodSource} does
 * @param members the fields and methods that it declares or uses
 * @param hasStaticState whether a static field of it can change, or hold something that can
 */
record ClassUses(
    Set<String> types, Set<String> words, Set<Member> members, boolean hasStaticState) {

  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{javaJavaIdentifierPart}.]+");

  /** A field or a method. */
  record Member(String owner, String name) {}

  /**
   * Reads a class file.
   *
   * @throws IllegalArgumentException if it is of a version that is too new
   */
  static ClassUses of(byte[] code) {
    Names names = new Names();
    ClassReader reader = new ClassReader(code);
    Fields fields = new Fields(names, (reader.getAccess() & Opcodes.ACC_ENUM) != 0);
    reader.accept(fields, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return new ClassUses(names.types, names.words, names.members, fields.staticState);
  }

  /** A remapper is asked about every name in a class. This one notes them, and changes none. */
  private static final class Names extends Remapper {
    private final Set<String> types = new HashSet<>();
    private final Set<String> words = new HashSet<>();
    private final Set<Member> members = new HashSet<>();

    Names() {
      super(Opcodes.ASM9);
    }

    @Override
    public String map(String type) {
      types.add(type);
      return type;
    }

    @Override
    public String mapMethodName(String owner, String name, String descriptor) {
      members.add(new Member(owner, name));
      return name;
    }

    @Override
    public String mapFieldName(String owner, String name, String descriptor) {
      return mapMethodName(owner, name, descriptor);
    }

    @Override
    public Object mapValue(Object value) {
      if (value instanceof String text) {
        BETWEEN_WORDS.splitAsStream(text).forEach(word -> words.add(word.replace('.', '/')));
      }
      return super.mapValue(value);
    }
  }

  private static final class Fields extends ClassRemapper {
    private final boolean isEnum;
    private boolean staticState;

    // Only what has somewhere to be written is visited.
    Fields(Names names, boolean isEnum) {
      super(new ClassWriter(0), names);
      this.isEnum = isEnum;
    }

    @Override
    public FieldVisitor visitField(
        int access,
        String name,
        String descriptor,
        @Nullable String signature,
        @Nullable Object value) {
      // An enum's constants are static, and so in effect are their own fields.
      boolean shared = isEnum || (access & Opcodes.ACC_STATIC) != 0;
      boolean constant =
          (access & (Opcodes.ACC_ENUM | Opcodes.ACC_SYNTHETIC)) != 0
              || ((access & Opcodes.ACC_FINAL) != 0 && Contained.isImmutable(descriptor));
      staticState |= shared && !constant;
      return super.visitField(access, name, descriptor, signature, value);
    }
  }
}
