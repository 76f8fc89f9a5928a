package it;

public final class Doubler {
  private Doubler() {}

  public static int twice(int n) {
    return 2 * n;
  }
}
