package io.github.flinkverify.datastream.probe;

/** Knows one family of operators. It is found through {@link ServiceLoader}. */
public interface Specialist {

  /** Looks at an operator instance that has been made and not yet opened, on its task's thread. */
  void attach(OperatorProbe probe);
}
