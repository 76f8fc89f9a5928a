package it;

class TightWatermarkIT extends Operations {

  @Override
  int bound() {
    return 2;
  }
}
