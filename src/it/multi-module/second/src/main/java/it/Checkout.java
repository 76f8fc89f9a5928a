package it;

final class Checkout {
  private Checkout() {}

  static int total(int net) {
    return model.Prices.gross(net);
  }
}
