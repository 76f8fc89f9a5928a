module second {
  requires model;
}
