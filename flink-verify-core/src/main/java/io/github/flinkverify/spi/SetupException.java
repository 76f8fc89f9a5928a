package io.github.flinkverify.spi;

/** The project or its settings keep a test from running. The message says what to change. */
public final class SetupException extends RuntimeException {

  private static final long serialVersionUID = 1L;

  /** Refuses the value of a setting, given what it must be. */
  public static SetupException refusing(String setting, Object value, String wanted) {
    return new SetupException(
        Settings.PREFIX + setting + " is \"" + value + "\", but must be " + wanted + ".");
  }

  public SetupException(String message) {
    super(message);
  }

  public SetupException(String message, Throwable cause) {
    super(message, cause);
  }
}
