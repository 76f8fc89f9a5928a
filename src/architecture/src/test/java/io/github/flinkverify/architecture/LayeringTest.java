package io.github.flinkverify.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.GeneralCodingRules;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that docs/architecture.md states. */
class LayeringTest {

  private static final String OURS = "io.github.flinkverify";
  private static final String INTERNAL = OURS + ".internal";
  private static final String REFLECT = INTERNAL + ".reflect.Reflect";
  private static final Path ROOT = Path.of("../..");
  private static final Map<String, JavaClasses> IMPORTED = new ConcurrentHashMap<>();

  /** What a module may use: other modules, and libraries by their packages. */
  private record Uses(List<String> modules, List<String> libraries) {}

  private static final Map<String, Uses> MODULES =
      Map.of(
          "core", new Uses(List.of("recordings"), List.of("org.junit", "org.opentest4j")),
          "recordings", new Uses(List.of(), List.of("com.fasterxml.jackson")),
          "datastream",
              new Uses(
                  List.of("core", "recordings"),
                  List.of("org.apache.flink", "org.rocksdb", "org.slf4j")),
          "table",
              new Uses(List.of("core", "recordings", "datastream"), List.of("org.apache.flink")),
          "kafka",
              new Uses(
                  List.of("core", "datastream"),
                  List.of("org.apache.flink", "org.apache.kafka", "kafka", "scala")),
          "adopt",
              new Uses(
                  List.of("core", "datastream"),
                  List.of("org.apache.flink", "org.junit", "org.opentest4j")),
          "spark",
              new Uses(
                  List.of("core", "recordings"),
                  List.of("org.apache.spark", "org.apache.hadoop", "scala")),
          "report",
              new Uses(
                  List.of("core"),
                  List.of("com.fasterxml.jackson", "com.google.gson", "com.samskivert.mustache")),
          "maven-plugin",
              new Uses(
                  List.of("core", "report"),
                  List.of("org.apache.maven", "org.eclipse.aether", "org.codehaus.plexus")));

  static Set<String> modules() {
    return MODULES.keySet();
  }

  @Test
  void everyModuleHasItsRules() {
    assertThat(
            Stream.of(ROOT.toFile().listFiles(File::isDirectory))
                .map(File::getName)
                .filter(name -> name.startsWith("flink-verify-")))
        .containsExactlyInAnyOrderElementsOf(
            modules().stream().map(name -> "flink-verify-" + name).toList());
  }

  @ParameterizedTest
  @MethodSource("modules")
  void aModuleUsesOnlyWhatLiesBelowIt(String module) {
    Uses uses = MODULES.get(module);
    List<String> libraries =
        Stream.concat(
                Stream.of("java", "javax", "org.jspecify", "org.w3c", "org.xml"),
                uses.libraries().stream())
            .toList();
    List<JavaClasses> visible =
        Stream.concat(Stream.of(module), uses.modules().stream())
            .map(LayeringTest::classes)
            .toList();

    assertThat(
            classes(module).stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                .filter(target -> !target.isPrimitive())
                .map(JavaClass::getName)
                .distinct()
                .filter(
                    name -> libraries.stream().noneMatch(library -> name.startsWith(library + ".")))
                .filter(name -> visible.stream().noneMatch(classes -> classes.contain(name))))
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("modules")
  void itsPackagesFormNoCycle(String module) {
    slices().matching(OURS + ".(**)").should().beFreeOfCycles().check(classes(module));
  }

  @ParameterizedTest
  @MethodSource("modules")
  void eachOfItsPackagesIsNullMarked(String module) {
    assertThat(
            classes(module).stream()
                .map(JavaClass::getPackage)
                .filter(it ->
                    it.getName().startsWith(OURS)
                        && !it.isAnnotatedWith("org.jspecify.annotations.NullMarked"))
                .map(it -> it.getName()))
        .isEmpty();
  }

  @ParameterizedTest
  @MethodSource("modules")
  void onlyTheForkAndTheExtensionTouchTheStandardStreams(String module) {
    noClasses()
        .that()
        .resideOutsideOfPackages(INTERNAL + ".fork..", INTERNAL + ".junit", OURS + ".maven..")
        .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
        .allowEmptyShould(true)
        .check(classes(module));
  }

  @Test
  void aBuiltInCheckUsesOnlyWhatAUsersCheckCan() {
    noClasses()
        .that()
        .resideInAnyPackage(INTERNAL + ".check..", OURS + ".spi..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            INTERNAL + ".runner",
            INTERNAL + ".junit",
            INTERNAL + ".fork..",
            INTERNAL + ".verdict",
            "org.junit..")
        .check(classes("core"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"datastream", "table", "adopt", "kafka", "spark"})
  void anEnginesPrivateMembersAreReachedFromOnePackage(String module) {
    noClasses()
        .that()
        .resideOutsideOfPackages("..internal.flink", "..internal.spark", "..adopt.internal.junit4")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "a member is reached by reflection",
                call ->
                    call.getName().startsWith("getDeclaredField")
                        || call.getName().startsWith("getDeclaredMethod")
                        || call.getTargetOwner().getName().equals(REFLECT)))
        .check(classes(module));
  }

  // What is looked up by its name at the point of use is not resolved at start-up, and may be null
  // for being missing.
  // The two that are left out reach into the JDK.
  @ParameterizedTest
  @ValueSource(strings = {"datastream", "table", "kafka"})
  void flinksPrivateNamesAreDeclared(String module) {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.(JdkThreads|ObjectCopies\\$Allocator)")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "a name is looked up where it is used",
                call ->
                    call.getTargetOwner().getName().equals(REFLECT)
                        && call.getTarget().getRawParameterTypes().stream()
                            .anyMatch(type -> type.isEquivalentTo(String.class))))
        .check(classes(module));
  }

  @ParameterizedTest
  @MethodSource("librariesOfTests")
  void outsideInternalAndSpiOnlyWhatTheDocsShowOrThatReturnsIsPublic(String module)
      throws IOException {
    String docs = docs();
    List<JavaClass> visible = topLevel(module).filter(LayeringTest::isApi).toList();
    List<JavaClass> shown =
        visible.stream()
            .filter(
                type -> Pattern.compile("\\b" + type.getSimpleName() + "\\b").matcher(docs).find())
            .toList();
    Set<JavaClass> returned =
        shown.stream()
            .flatMap(type -> type.getAllMethods().stream())
            .filter(method -> method.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(method -> method.getReturnType().getAllInvolvedRawTypes().stream())
            .collect(toSet());
    Set<JavaClass> returnedByThose =
        returned.stream()
            .flatMap(type -> type.getMethods().stream())
            .map(JavaMethod::getRawReturnType)
            .collect(toSet());

    // A fixture is a service, which must be public, and needs the constructors of its package.
    assertThat(visible)
        .filteredOn(type -> !type.isAssignableTo(OURS + ".spi.Fixture"))
        .isSubsetOf(
            Stream.of(shown, returned, returnedByThose).flatMap(Collection::stream).toList());
  }

  @ParameterizedTest
  @MethodSource("librariesOfTests")
  void theApiHasNoRecordWhichJava11CouldNotCompileAgainst(String module) {
    assertThat(
            classes(module).stream()
                .filter(LayeringTest::isApi)
                .flatMap(type ->
                    Stream.concat(
                        Stream.of(type),
                        type.getCodeUnits().stream()
                            .filter(code -> code.getModifiers().contains(JavaModifier.PUBLIC))
                            .flatMap(code -> code.getAllInvolvedRawTypes().stream())))
                .filter(JavaClass::isRecord))
        .isEmpty();
  }

  @Test
  void noTwoClassesShareANameButForTheApisOfTwoEngines() {
    Map<String, List<JavaClass>> byName =
        modules().stream()
            .flatMap(LayeringTest::topLevel)
            .collect(groupingBy(JavaClass::getSimpleName));

    assertThat(
            byName.values().stream()
                .filter(twins -> twins.size() > 1)
                .filter(twins ->
                    twins.size() > 2
                        || !twins.stream().allMatch(LayeringTest::isApi)
                        || twins.stream()
                            .noneMatch(it -> it.getPackageName().equals(OURS + ".spark")))
                .map(twins -> twins.stream().map(JavaClass::getName).toList()))
        .isEmpty();
  }

  /** The modules that go on a test's classpath. */
  static Stream<String> librariesOfTests() {
    return modules().stream()
        .filter(module -> !module.equals("maven-plugin") && !module.equals("report"));
  }

  private static Stream<JavaClass> topLevel(String module) {
    return classes(module).stream()
        .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"));
  }

  private static boolean isApi(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && !(type.getPackageName() + ".").matches(".*\\.(internal|spi)\\..*");
  }

  private static String docs() throws IOException {
    StringBuilder text = new StringBuilder(Files.readString(ROOT.resolve("README.md")));
    for (File page :
        ROOT.resolve("docs")
            .toFile()
            .listFiles((folder, name) -> name.endsWith(".md") && !name.equals("architecture.md"))) {
      text.append(Files.readString(page.toPath()));
    }
    return text.toString();
  }

  private static JavaClasses classes(String module) {
    return IMPORTED.computeIfAbsent(
        module,
        name -> {
          Path compiled =
              ROOT.resolve("flink-verify-" + name).resolve("target/classes/io/github/flinkverify");
          assertThat(compiled)
              .as("Build from the root, so that each module is compiled first.")
              .isDirectory();
          return new ClassFileImporter().importPath(compiled);
        });
  }
}
