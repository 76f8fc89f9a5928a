package io.github.flinkverify.datastream.internal.replay;

import io.github.flinkverify.Check;
import io.github.flinkverify.datastream.internal.replay.code.Behaviour;
import io.github.flinkverify.datastream.internal.replay.copy.OperatorLog;
import io.github.flinkverify.datastream.internal.replay.copy.Original;
import io.github.flinkverify.datastream.internal.replay.copy.SingleCopy;
import io.github.flinkverify.datastream.internal.replay.input.Damage;
import io.github.flinkverify.spi.observation.Omission;
import io.github.flinkverify.spi.observation.SpoiltRecord;
import io.github.flinkverify.spi.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/** Slips a damaged message in among an operator's own, where it could remember a part of it. */
final class BadRecordTrial implements ReplayTrial {
  private static final int RECORDS = 12;

  @Override
  public Check check() {
    return Check.BAD_RECORD;
  }

  @Override
  public void run(Replay replay) throws Exception {
    for (Original operator : replay.plan.originals()) {
      List<OperatorLog.Entry> records =
          operator.log().inputs().stream()
              .filter(OperatorLog.Entry::isRecord)
              .limit(RECORDS)
              .toList();

      if ((operator.has(Behaviour.Trait.CATCHES) || operator.hasChangingFields())
          && records.size() > 1
          && Damage.HALVED.to(records.get(0).record().getValue()) != null) {
        damage(replay, operator, records);
      }
    }
  }

  private void damage(Replay replay, Original operator, List<OperatorLog.Entry> records)
      throws Exception {
    List<List<SingleCopy.Emitted>> usual = outputs(replay, operator, records);
    if (operator.has(Behaviour.Trait.SYSTEM_CLOCK)
        || !digests(usual).equals(digests(outputs(replay, operator, records)))) {
      replay.omit(
          check(),
          operator.label(),
          Omission.Cause.INCONCLUSIVE,
          "its output differs from run to run");
      return;
    }
    int first =
        IntStream.range(0, records.size() - 1)
            .filter(i -> usual.get(i).stream().anyMatch(it -> !it.aside()))
            .findFirst()
            .orElse(-1);
    if (first < 0) {
      return;
    }
    boolean independent = isIndependent(replay, operator, records, usual);
    // Without an exception, only a function that needs no earlier record shows that it has skipped
    // one.
    if (!independent && !operator.has(Behaviour.Trait.CATCHES)) {
      return;
    }
    int tried = 0;
    for (Damage damage : Damage.values()) {
      if (independent || !damage.truncates()) {
        tried++;
        SpoiltRecord spoilt = after(replay, operator, records, usual, first, damage);
        if (spoilt != null) {
          replay.report(spoilt);
          break;
        }
      }
    }
    replay.tried(
        check(),
        operator.label(),
        Words.count(tried, "damaged record") + " at \"" + operator.label() + "\"");
  }

  /** Whether what it emits for a record does not depend on the records before. */
  private static boolean isIndependent(
      Replay replay,
      Original operator,
      List<OperatorLog.Entry> records,
      List<List<SingleCopy.Emitted>> usual)
      throws Exception {
    for (int i = 1; i < records.size(); i++) {
      try {
        if (!digests(outputs(replay, operator, records.subList(i, i + 1)))
            .equals(digests(usual.subList(i, i + 1)))) {
          return false;
        }
      } catch (Exception e) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable SpoiltRecord after(
      Replay replay,
      Original operator,
      List<OperatorLog.Entry> records,
      List<List<SingleCopy.Emitted>> usual,
      int first,
      Damage damage)
      throws Exception {
    try (SingleCopy copy = new SingleCopy(replay.harness, operator, 0)) {
      for (OperatorLog.Entry entry : records.subList(0, first + 1)) {
        copy.take(entry);
      }
      StreamRecord<Object> good = records.get(first).record();
      Object damaged = damage.to(good.getValue());
      String text = replay.text(damaged);
      try {
        if (damaged == null
            || copy.take(records.get(first), good.replace(damaged)).stream()
                .anyMatch(it -> !it.aside())) {
          return null;
        }
      } catch (Exception | AssertionError e) {
        // To throw on bad input is no fault.
        return null;
      }
      for (int i = first + 1; i < records.size(); i++) {
        List<String> emitted;
        try {
          List<SingleCopy.Emitted> now = copy.take(records.get(i));
          if (digests(List.of(now)).equals(digests(usual.subList(i, i + 1)))) {
            continue;
          }
          emitted = texts(replay, now);
        } catch (Exception e) {
          emitted = List.of(Replay.thrown(e, replay.settings).exception());
        }
        return new SpoiltRecord(
            operator.label(),
            text,
            replay.text(records.get(i).record().getValue()),
            texts(replay, usual.get(i)),
            emitted);
      }
      return null;
    }
  }

  private static List<List<SingleCopy.Emitted>> outputs(
      Replay replay, Original operator, List<OperatorLog.Entry> records) throws Exception {
    try (SingleCopy copy = new SingleCopy(replay.harness, operator, 0)) {
      List<List<SingleCopy.Emitted>> outputs = new ArrayList<>();
      for (OperatorLog.Entry entry : records) {
        outputs.add(copy.take(entry));
      }
      return outputs;
    }
  }

  private static List<List<Long>> digests(List<List<SingleCopy.Emitted>> outputs) {
    return outputs.stream()
        .map(each ->
            each.stream().filter(it -> !it.aside()).map(SingleCopy.Emitted::digest).toList())
        .toList();
  }

  private static List<String> texts(Replay replay, List<SingleCopy.Emitted> emitted) {
    return emitted.stream().filter(it -> !it.aside()).map(it -> replay.text(it.value())).toList();
  }
}
