package io.github.flinkverify.datastream.internal.replay.copy;

/** An operator's copy has thrown. */
public final class CopyFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String operator;

  CopyFailure(String operator, Throwable cause) {
    super(null, cause, false, false);
    this.operator = operator;
  }

  /** The operator's label. */
  public String operator() {
    return operator;
  }
}
