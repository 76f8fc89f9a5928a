module model {
  exports model;
}
