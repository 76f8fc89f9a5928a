package io.github.flinkverify.datastream.internal.probe;

import java.util.function.UnaryOperator;

/** What findings print for an operator's records, where a record's own text says nothing. */
public final class RecordText {

  private UnaryOperator<Object> readable = UnaryOperator.identity();

  RecordText() {}

  /** Sets what stands in for each record. */
  public void use(UnaryOperator<Object> better) {
    readable = better;
  }

  /** An object whose text describes the record. */
  public Object of(Object record) {
    return readable.apply(record);
  }
}
