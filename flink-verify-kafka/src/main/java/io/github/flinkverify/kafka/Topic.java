package io.github.flinkverify.kafka;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A topic that exists for one run of a test. Sending returns when the broker has the records, and
 * taking returns when the job has answered them. Use a run's topics from one thread at a time.
 */
public final class Topic {

  private final TopicLog log;
  private final Waiter waiter;

  Topic(TopicLog log, Waiter waiter) {
    this.log = log;
    this.waiter = waiter;
  }

  /** The name to give the job. */
  public String name() {
    return log.name();
  }

  /** Sends text values with no key to one partition. */
  public void send(int partition, String... values) {
    send(Stream.of(values).map(value -> Message.of(value).to(partition)));
  }

  public void send(Message... messages) {
    send(Stream.of(messages));
  }

  /** Sends messages as the stream yields them, and closes it. */
  public void send(Stream<Message> messages) {
    try (messages) {
      log.send(messages);
    }
  }

  /**
   * Waits until a source has been given every partition. A job that starts from the latest offsets
   * skips what is sent before that.
   */
  public void awaitReaders() {
    waiter.awaitReaders(log);
  }

  /**
   * Waits until the jobs have read all that was sent and a checkpoint has committed their output,
   * and returns all that was committed since the last take, by partition and then offset. If a job
   * fails, this throws its exception.
   *
   * @throws AssertionError if the jobs make no progress for 30 seconds
   */
  public List<Message> take() {
    return take(0);
  }

  /**
   * As {@link #take()}, but also waits for this many records, as from a processing-time timer. Any
   * more that the input has caused are returned too, so duplicates show.
   */
  public List<Message> take(int atLeast) {
    waiter.awaitOutput(log, atLeast);
    return log.take();
  }

  /** The values of {@link #take()}, as text. */
  public List<@Nullable String> takeValues() {
    return takeValues(0);
  }

  /** The values of {@link #take(int)}, as text. */
  public List<@Nullable String> takeValues(int atLeast) {
    return take(atLeast).stream().<@Nullable String>map(Message::value).toList();
  }

  @Override
  public String toString() {
    return name();
  }
}
