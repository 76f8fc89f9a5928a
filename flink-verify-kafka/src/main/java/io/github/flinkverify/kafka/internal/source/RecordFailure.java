package io.github.flinkverify.kafka.internal.source;

/** A job failed on one Kafka record. The message says which, and the cause is the job's own. */
public final class RecordFailure extends RuntimeException {

  private static final long serialVersionUID = 1L;

  RecordFailure(String message, Throwable cause) {
    super(message, cause);
  }
}
