package io.github.flinkverify.architecture;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.GeneralCodingRules;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules that docs/architecture.md states. */
class LayeringTest {

  private static final String OURS = "io.github.flinkverify";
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
                .filter(
                    it ->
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
        .resideOutsideOfPackages(OURS + ".fork..", OURS + ".junit", OURS + ".maven")
        .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
        .check(classes(module));
  }

  @Test
  void checksKnowOnlyObservationsAndFindings() {
    noClasses()
        .that()
        .resideInAnyPackage(OURS + ".check", OURS + ".observation", OURS + ".finding")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(OURS + ".verify", OURS + ".junit", OURS + ".fork..", "org.junit..")
        .check(classes("core"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"datastream", "table", "adopt", "kafka", "spark"})
  void anEnginesPrivateMembersAreReachedFromOnePackage(String module) {
    noClasses()
        .that()
        .resideOutsideOfPackages("..internals", "..kafka.source")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "a member is reached by its name",
                call ->
                    call.getName().startsWith("getDeclared")
                        || (call.getTargetOwner().getName().equals(OURS + ".engine.Reflect")
                            && !call.getName().equals("isA"))))
        .check(classes(module));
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
