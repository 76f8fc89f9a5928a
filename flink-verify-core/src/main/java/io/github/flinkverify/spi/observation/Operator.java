package io.github.flinkverify.spi.observation;

import io.github.flinkverify.spi.text.Labels;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One operator, summed over its parallel instances.
 *
 * @param id unique in its job, and the same in every run of the test
 * @param uid the identity that the user gave its state, if any
 * @param inputs the ids of the operators that feed it
 * @param outputDigest a digest of its output that ignores the order, or 0 if none was taken
 * @param lateness null unless it can discard records for being late
 * @param examinedFor the ids of the checks for which the engine saw all that this operator did.
 *     That includes knowing that it can do nothing which concerns them. Any other check is not run.
 */
public record Operator(
    String id,
    String name,
    @Nullable String uid,
    int parallelism,
    List<String> inputs,
    long recordsIn,
    long recordsOut,
    long outputDigest,
    @Nullable Lateness lateness,
    List<StateHistory> states,
    List<String> examinedFor) {

  /** What findings call it. */
  public String label() {
    return uid == null ? name : uid;
  }

  /** Whether a user's word for an operator is this one's uid or name. */
  public boolean isCalled(String written) {
    return written.equals(uid) || Labels.means(written, name);
  }
}
