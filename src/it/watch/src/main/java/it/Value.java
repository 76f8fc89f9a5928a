package it;

final class Value {
  private Value() {}

  static int next(int n) {
    return n + 1;
  }
}
