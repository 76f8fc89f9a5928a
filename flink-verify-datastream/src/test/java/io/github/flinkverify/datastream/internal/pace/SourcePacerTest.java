package io.github.flinkverify.datastream.internal.pace;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The turns of sources that one thread plays. */
class SourcePacerTest {
  private final InFlight inFlight = new InFlight();
  private final InFlight.Account downstream = inFlight.new Account();
  private final List<String> departures = new ArrayList<>();
  private final List<Played> sources = new ArrayList<>();
  private boolean onlyStragglersWait;

  @Test
  void theSourceWithTheLowestWatermarkGoesNext() throws Exception {
    pacer(true, Map.of(), 10, 25);

    assertThat(play(7)).isEqualTo("abaabaa");
  }

  @Test
  void noSourceEmitsWhileARecordIsInFlight() throws Exception {
    pacer(true, Map.of(), 10, 10);
    downstream.wrote(1);
    assertThat(play(3)).isEqualTo("a");

    downstream.consumed();
    downstream.settle(false);

    assertThat(play(1)).isEqualTo("b");
  }

  @Test
  void whereOnlyStragglersWaitTheSourcesAreLetGoAfterTheFirstRecords() throws Exception {
    onlyStragglersWait = true;
    SourcePacer pacer = pacer(true, Map.of(), 10, 10);
    assertThat(play(16)).isEqualTo("ab".repeat(8));

    downstream.wrote(1);

    assertThat(play(3)).isEqualTo("aaa");
    assertThat(sources.get(1).gate.closed()).isNull();
    assertThat(pacer.gaveUp()).isFalse();
  }

  @Test
  void anOpenRequestIsNotQuietButHoldsNoSourceBack() throws Exception {
    pacer(true, Map.of(), 10, 10);
    downstream.settle(true);

    assertThat(inFlight.isQuiet()).isFalse();
    assertThat(play(2)).isEqualTo("ab");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void sourcesStopAtTheCutAndGoOnWhenItIsLifted(boolean lockStep) throws Exception {
    SourcePacer pacer = pacer(lockStep, Map.of(), 10, 10);
    pacer.cutAt(new InputPosition(3), true);

    assertThat(play(10)).hasSize(3);
    assertThat(pacer.isAtCut()).isTrue();
    assertThat(pacer.position().records()).isEqualTo(3);
    pacer.cutAt(null, false);
    assertThat(play(2)).hasSize(2);
  }

  @Test
  void aStoredPositionStopsEachSourceWhereItStood() throws Exception {
    pacer(true, Map.of(), 10, 10).cutAt(new InputPosition(4, Map.of("a", 1L, "b", 3L)), true);

    assertThat(play(10)).isEqualTo("abbb");
  }

  @Test
  void anInputThatFallsBehindIsPassedOverAndNamed() throws Exception {
    pacer(true, Map.of(2L, 3), 10, 10);

    assertThat(play(6)).isEqualTo("abbbba");
    assertThat(departures).containsExactly("after 2 records, a falls behind b for 3 records");
  }

  @Test
  void givingUpIsRememberedOnlyIfTurnsWereNeeded() {
    SourcePacer inTurn = pacer(true, Map.of(), 10);
    SourcePacer free = new SourcePacer(new InFlight(), 1, false, false, Map.of(), departures::add);
    inTurn.giveUp();
    free.giveUp();

    assertThat(List.of(inTurn.gaveUp(), free.gaveUp())).containsExactly(true, false);
  }

  private SourcePacer pacer(boolean lockStep, Map<Long, Integer> passOver, long... steps) {
    SourcePacer pacer =
        new SourcePacer(inFlight, steps.length, lockStep, false, passOver, departures::add);
    for (long step : steps) {
      Played source = new Played(Character.toString('a' + sources.size()), step);
      source.gate = pacer.join(source);
      sources.add(source);
    }
    pacer.start(onlyStragglersWait);
    return pacer;
  }

  /** The sources that emit, in order, until so many have or none may. */
  private String play(int records) throws InterruptedException {
    StringBuilder order = new StringBuilder();
    while (order.length() < records) {
      Played next =
          sources.stream().filter(source -> source.gate.closed() == null).findFirst().orElse(null);
      if (next == null) {
        break;
      }
      next.gate.beforeRecord();
      next.watermark += next.step;
      next.gate.looked();
      order.append(next.id);
    }
    return order.toString();
  }

  private static final class Played implements SourceGate.Source {
    final String id;
    final long step;
    SourceGate gate;
    long watermark;

    Played(String id, long step) {
      this.id = id;
      this.step = step;
    }

    @Override
    public String id() {
      return id;
    }

    @Override
    public String label() {
      return id;
    }

    @Override
    public long rank() {
      return watermark;
    }

    @Override
    public Duration grace() {
      return Duration.ofDays(1);
    }

    @Override
    public boolean isBounded() {
      return true;
    }

    @Override
    public void settle() {}

    @Override
    public boolean holdsItsPosition() {
      return true;
    }

    @Override
    public Object checkpointLock() {
      return null;
    }
  }
}
