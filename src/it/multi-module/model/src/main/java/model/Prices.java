package model;

public final class Prices {
  private Prices() {}

  public static int gross(int net) {
    return net + net / 5;
  }
}
