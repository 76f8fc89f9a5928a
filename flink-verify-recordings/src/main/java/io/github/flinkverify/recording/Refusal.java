package io.github.flinkverify.recording;

/** What is wrong with the current row, before its file and line are added. */
final class Refusal extends RuntimeException {

  private static final long serialVersionUID = 1L;
  private static final int SHOWN = 200;

  Refusal(String reason) {
    super(reason);
  }

  /** Text from the file, cut to a length that a message can hold. */
  static String shown(Object text) {
    String all = text.toString();
    return all.length() <= SHOWN ? all : all.substring(0, SHOWN) + "...";
  }
}
