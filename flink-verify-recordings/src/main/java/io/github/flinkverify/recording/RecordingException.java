package io.github.flinkverify.recording;

import org.jspecify.annotations.Nullable;

/** A recording cannot be read. The message gives the file, the line and the cause. */
public final class RecordingException extends RuntimeException {

  private static final long serialVersionUID = 1L;

  RecordingException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
