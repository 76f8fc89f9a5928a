package io.github.flinkverify.datastream.internal.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.Launched;
import io.github.flinkverify.internal.verdict.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InspectionTest {

  @TempDir Path folder;

  @Test
  void namesAWindowThatHasNeitherWatermarksNorAUid() {
    Launched run = inspect(Mains.Careless.class);

    assertThat(run.warning(Check.CONFIGURATION).message())
        .contains("\"sales\" gives it no watermarks");
    assertThat(run.warning(Check.UPGRADE).operator()).contains("revenue");
    assertThat(run.verdict().conditions())
        .filteredOn(it -> it.status() == Outcome.Status.PASSED)
        .extracting(Outcome::check)
        .containsExactly("configuration");
  }

  @Test
  void findsNothingInASoundJobAndListsItsOperators() {
    Launched run = inspect(Mains.Sound.class).clean(Check.CONFIGURATION);

    assertThat(run.verdict().findings()).isEmpty();
    assertThat(String.join("\n", run.verdict().notices()))
        .contains(
            "no checkpoints",
            "uid \"sales\", watermarks without idleness",
            "uid \"revenue\", keyed");
  }

  @Test
  void aSourceThatEmitsItsOwnWatermarksNeedsNoStrategyButAUid() {
    Launched run = inspect(Mains.OwnWatermarks.class).clean(Check.CONFIGURATION);

    assertThat(run.warning(Check.UPGRADE).operator()).contains("ticks");
  }

  @Test
  void namesTimersBehindASourceFunctionThatEmitsNoWatermarks() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Launched run =
          inspect(Mains.SocketTimers.class, "argument.0", String.valueOf(server.getLocalPort()));

      assertThat(run.warning(Check.CONFIGURATION).operator()).contains("timers");
      assertThat(run.warning(Check.UPGRADE).operator()).contains("timers");
    }
  }

  @Test
  void namesTheOneOfTwoInputsThatHasNoIdleness() {
    assertThat(inspect(Mains.TwoInputs.class).warning(Check.STALLED_WATERMARK).message())
        .contains("\"shop\" has no idleness");
  }

  @Test
  void namesATypeThatFallsBackToKryo() {
    assertThat(inspect(Mains.Awkward.class, "argument.0", "sales").findings(Check.SERIALIZATION))
        .anySatisfy(finding -> assertThat(finding.message()).contains("Tally", "Kryo"));
  }

  @Test
  void failsAKeyThatHashesAnEnum() {
    assertThat(inspect(Mains.EnumKey.class).error(Check.UNSTABLE_KEY).operator())
        .isEqualTo("latest");
  }

  @Test
  void readsAReadyMadeGraphWithoutStartingIt() {
    assertThat(inspect(Mains.ReadyMade.class).warning(Check.UPGRADE).operator())
        .contains("revenue");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void refusesAMainThatItCannotRunOrStop() {
    assertThat(inspect(Mains.OwnEnvironment.class).failure())
        .hasMessageContaining("could not be kept from running");
    assertThat(inspect(Mains.Remote.class).failure())
        .hasMessageContaining("could not be kept from running");
    assertThat(inspect(Mains.class).failure()).hasMessageContaining("has no public static main");
    assertThat(inspect(Mains.Awkward.class).failure())
        .hasMessageContaining("flink-verify.arguments")
        .hasCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
  }

  @Test
  void aRecordingShowsTheEventsThatComeLate() throws Exception {
    Path sales = file("sales.csv", "region,amount,at", "EU,1,1000", "EU,2,130000", "EU,4,2000");

    assertThat(
            inspect(Mains.Sound.class, "recording.0", sales.toString())
                .error(Check.LATE_EVENTS)
                .count())
        .isEqualTo(1);
  }

  @Test
  void linesOfTextMayBePacked() throws Exception {
    Path packed = file("times.txt.gz", "not packed yet");
    assertThat(inspect(Mains.Parsing.class, "recording.0", packed.toString()).failure())
        .hasMessageContaining("gzip");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
      out.write("1000\n130000\n2000\n".getBytes(UTF_8));
    }

    assertThat(
            inspect(Mains.Parsing.class, "recording.0", packed.toString())
                .error(Check.LATE_EVENTS)
                .count())
        .isEqualTo(1);
  }

  @Test
  void recordingsForEverySourceRunTheJobThroughItsFailures() throws Exception {
    Path web = file("web.csv", "region,amount,at", "EU,1,1000", "US,2,70000", "EU,4,130000");
    Path shop =
        file(
            "shop.jsonl",
            "{\"region\":\"EU\",\"amount\":8,\"at\":3000}",
            "{\"region\":\"US\",\"amount\":8,\"at\":90000}");

    Launched run =
        inspect(Mains.TwoInputs.class, "recording.0", "web=" + web, "recording.1", "shop=" + shop);

    run.clean(Check.LATE_EVENTS).clean(Check.RECOVERY).warning(Check.STALLED_WATERMARK);
    assertThat(run.verdict().jobs().get(0).inputRecords()).isEqualTo(5);
    assertThat(inspect(Mains.TwoInputs.class, "recording.0", "web=" + web).failure())
        .hasMessageContaining("recordings=web=FILE,shop=FILE");
  }

  @Test
  void aJobThatAssignsNoTimestampsTakesThemFromAColumn() throws Exception {
    String sales =
        file("sales.csv", "region,amount,at", "EU,1,1772359200000", "EU,2,1772359330000")
            .toString();

    assertThat(inspect(Mains.Careless.class, "recording.0", sales).failure())
        .hasMessageContaining("flink-verify.timeColumn");
    Launched run = inspect(Mains.Careless.class, "recording.0", sales, "timeColumn", "at");
    run.warning(Check.CONFIGURATION);
    run.warning(Check.UPGRADE);
  }

  @Test
  void theFirstTestCompilesAndPassesWhateverTheNamesAndTypes() throws Exception {
    inspect(Mains.Awkward.class, "argument.0", "1 \"clas\\u\" \u00e9\n%s").passed();
    Path home = folder.resolve(Mains.class.getPackageName().replace('.', '/'));

    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                null,
                null,
                "-proc:none",
                "-Xlint:rawtypes",
                "-Werror",
                "-cp",
                System.getProperty("java.class.path"),
                home.resolve("AwkwardPipelineIT.java").toString());

    assertThat(status).isZero();
    Class<?> test =
        MethodHandles.lookup()
            .defineClass(Files.readAllBytes(home.resolve("AwkwardPipelineIT.class")));
    assertThat(Launched.standard(test, "eventsGiveTheirResults").passed().verdict().jobs())
        .hasSize(1);
  }

  private Path file(String name, String... lines) throws IOException {
    return Files.write(folder.resolve(name), List.of(lines));
  }

  private Launched inspect(Class<?> main, String... namesAndValues) {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "depth",
                "standard",
                "inspect.mainClass",
                main.getName(),
                "inspect.firstTest",
                folder.toString()));
    for (int i = 0; i < namesAndValues.length; i += 2) {
      settings.put("inspect." + namesAndValues[i], namesAndValues[i + 1]);
    }
    return Launched.with(settings, Inspection.class, "ofMain");
  }
}
