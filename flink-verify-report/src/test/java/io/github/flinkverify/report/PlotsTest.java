package io.github.flinkverify.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkverify.internal.verdict.TestResult;
import io.github.flinkverify.spi.observation.DisorderRecorder;
import io.github.flinkverify.spi.observation.Job;
import io.github.flinkverify.spi.observation.Lateness;
import io.github.flinkverify.spi.observation.LatenessRecorder;
import io.github.flinkverify.spi.observation.Operator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class PlotsTest extends InBrowser {
  private static final String CANVAS = "document.querySelector('.timeline .canvas')";
  private static final Pattern BOUND = Pattern.compile("(?:bound of|from) ([\\d,]+) ms");

  @Test
  void everyBoundThatAPlotAdvisesLosesNothingAsPrinted() throws IOException {
    List<Input> inputs = new ArrayList<>(List.of(new Input(new long[] {60_001, 0}, 1)));
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      long scale = 1L << (6 + seed);
      inputs.add(new Input(random.longs(50, 0, scale).toArray(), 1 + random.nextLong(scale / 8)));
    }
    List<TestResult> results = new ArrayList<>();
    inputs.forEach(input -> results.add(Runs.late("case" + results.size(), input.job())));
    open(Runs.reports(results));
    browser.executeScript(
        "document.querySelectorAll('.test:not([open]) > summary').forEach((it) => it.click())");

    List<String> notes = texts(".losses .note");

    assertThat(notes).hasSameSizeAs(inputs).anyMatch(note -> note.contains("the worst delay"));
    assertThat(notes.get(0)).contains("A bound of 60,001 ms would lose none.");
    for (int at = 0; at < inputs.size(); at++) {
      Input input = inputs.get(at);
      assertThat(BOUND.matcher(notes.get(at)).results())
          .as(notes.get(at))
          .map(bound -> input.under(Long.parseLong(bound.group(1).replace(",", ""))).dropped())
          .containsOnly(0L);
    }
  }

  @Test
  void aPlotZoomsByKeyboardAndByButtons() throws IOException {
    open(Runs.reports(Runs.mixed()));
    double all = inView();

    one(".timeline .canvas").sendKeys("+");
    assertThat(inView()).isEqualTo(all / 2);
    double start = number(CANVAS + ".plot.scales.x.min");
    one(".timeline .canvas").sendKeys(Keys.ARROW_RIGHT);
    assertThat(number(CANVAS + ".plot.scales.x.min")).isEqualTo(start + all / 8);

    click(".timeline [title='Show all']");
    assertThat(inView()).isEqualTo(all);
  }

  @Test
  void aPlotZoomsByTwoFingers() throws IOException {
    screen(360, "light");
    open(Runs.reports(Runs.mixed()));
    browser.executeScript(CANVAS + ".scrollIntoView()");
    awaitFrames();
    double all = inView();

    touch("touchStart", 180, 220);
    touch("touchMove", 150, 250);
    touch("touchMove", 120, 280);
    touch("touchEnd");

    assertThat(inView()).isBetween(all / 5, all / 2);
  }

  private static void touch(String type, int... fingers) {
    long y = (long) number(CANVAS + ".getBoundingClientRect().top") + 100;
    List<Map<String, Object>> points = new ArrayList<>();
    for (int x : fingers) {
      points.add(Map.of("id", points.size(), "x", x, "y", y));
    }
    browser.executeCdpCommand(
        "Input.dispatchTouchEvent", Map.of("type", type, "touchPoints", points));
    awaitFrames();
  }

  private static double inView() {
    return number(CANVAS + ".plot.scales.x.max - " + CANVAS + ".plot.scales.x.min");
  }

  /** Events for tumbling windows of one size. */
  private static final class Input {
    private final long[] times;
    private final long window;

    Input(long[] times, long window) {
      this.times = times;
      this.window = window;
    }

    Lateness under(long bound) {
      LatenessRecorder recorder = new LatenessRecorder();
      DisorderRecorder disorder = new DisorderRecorder();
      long watermark = Long.MIN_VALUE;
      for (long time : times) {
        long closes = time - time % window + window - 1;
        recorder.arrived(time, watermark);
        if (closes <= watermark) {
          recorder.overrun(watermark - closes + 1);
          recorder.dropped(time, watermark, () -> "an order");
        }
        watermark = Math.max(watermark, time - bound - 1);
        disorder.event(time, () -> "an order");
        disorder.watermark(watermark);
      }
      return recorder.lateness(disorder.disorder(), true, new Lateness.Terms("", ""));
    }

    Job job() {
      Operator sum =
          new Operator("a", "Sum", null, 1, List.of(), 0, 0, 0, under(0), List.of(), List.of());
      return new Job("Sums", times.length, 0, List.of(sum), List.of());
    }
  }
}
