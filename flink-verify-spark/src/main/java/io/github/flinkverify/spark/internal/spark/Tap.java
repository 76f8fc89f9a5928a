package io.github.flinkverify.spark.internal.spark;

import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.IndexedSeq;
import scala.collection.immutable.Nil$;
import scala.collection.immutable.Seq;

/**
 * A filter condition that lets every row pass, and shows it to a reader. Spark's public metrics
 * count late rows after aggregation, and never show the rows.
 */
public final class Tap extends Expression implements CodegenFallback, Serializable {

  private static final long serialVersionUID = 1L;
  private static final AtomicLong IDS = new AtomicLong();
  // Each task gets a serialized copy of the tap, and finds its way back through this map.
  private static final Map<Long, Supplier<Consumer<InternalRow>>> OPEN = new ConcurrentHashMap<>();

  private final long id = IDS.incrementAndGet();
  private transient @Nullable Consumer<InternalRow> reader;

  /** Opens a tap. Each task that sees a row asks for a reader, on its own thread. */
  Tap(Supplier<Consumer<InternalRow>> readers) {
    OPEN.put(id, readers);
  }

  /** Releases the readers. Rows still pass. */
  public void close() {
    OPEN.remove(id);
  }

  @Override
  public Object eval(InternalRow row) {
    if (reader == null) {
      reader = OPEN.getOrDefault(id, () -> unread -> {}).get();
    }
    reader.accept(row);
    return true;
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return CodegenFallback.super.doGenCode(context, result);
  }

  // Java cannot extend LeafExpression. This return type is Scala 2.13's, and javac adds a bridge
  // with that of 2.12.
  @Override
  @SuppressWarnings("unchecked") // The empty list is a list of anything.
  public Seq<Expression> children() {
    return (Seq<Expression>) (Object) Nil$.MODULE$;
  }

  // Spark never calls this on a node without children.
  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> none) {
    return this;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public DataType dataType() {
    return DataTypes.BooleanType;
  }

  @Override
  public int productArity() {
    return 0;
  }

  @Override
  public Object productElement(int index) {
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // It is equal only to itself.
  public boolean canEqual(Object other) {
    return other == this;
  }
}
