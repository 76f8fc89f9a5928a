package io.github.flinkverify.internal.script;

import static java.util.stream.Collectors.joining;

import io.github.flinkverify.spi.Settings;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The steps of a script and what came of each, for a failure that needs no debugger. */
public final class Transcript {

  private static final int STEPS_KEPT = 50;
  private static final int RECORDS_SHOWN = 5;

  private final Settings settings;
  private final Deque<Step> steps = new ArrayDeque<>();
  private long count;

  private record Step(long number, String text, List<String> notes) {}

  public Transcript(Settings settings) {
    this.settings = settings;
  }

  /** Starts a step. Only the latest steps are kept. */
  public void step(String text) {
    if (steps.size() == STEPS_KEPT) {
      steps.removeFirst();
    }
    steps.addLast(new Step(++count, text, new ArrayList<>()));
  }

  /** Notes what came out of an output during the current step. */
  public void emitted(String output, List<?> records) {
    if (!records.isEmpty() && !steps.isEmpty()) {
      steps.getLast().notes().add(output + " <- " + show(records));
    }
  }

  /** The first few of some records, as far as the settings let records be shown. */
  public String show(List<?> records) {
    if (settings.sampleLength() == 0) {
      return Words.count(records.size(), "record");
    }
    String more =
        records.size() > RECORDS_SHOWN
            ? ", and " + Words.number(records.size() - RECORDS_SHOWN) + " more"
            : "";
    return records.stream()
        .limit(RECORDS_SHOWN)
        .map(settings::sample)
        .collect(joining(", ", "", more));
  }

  /**
   * Attaches the steps to a failure, with the last one marked. The failure keeps its type, so that
   * IDEs still show an assertion's difference.
   *
   * @param standing where the job stands, such as each operator's watermark
   */
  public <T extends Throwable> T explain(T failure, String standing) {
    if (!steps.isEmpty() && Stream.of(failure.getSuppressed()).noneMatch(Steps.class::isInstance)) {
      failure.addSuppressed(new Steps(this + standing.stripTrailing()));
    }
    return failure;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("The script so far:\n");
    if (count > steps.size()) {
      text.append("       (")
          .append(Words.count(count - steps.size(), "earlier step"))
          .append(")\n");
    }
    for (Step step : steps) {
      text.append(
          String.format(
              Locale.ROOT,
              "%s%3d. %s\n",
              step.number() == count ? "=>" : "  ",
              step.number(),
              step.text()));
      step.notes().forEach(note -> text.append("         ").append(note).append('\n'));
    }
    return text.toString();
  }

  /** The steps of a script, as they are attached to its failure. */
  public static final class Steps extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private Steps(String text) {
      super(text, null, false, false);
    }
  }
}
