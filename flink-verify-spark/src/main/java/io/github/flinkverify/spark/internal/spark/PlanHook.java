package io.github.flinkverify.spark.internal.spark;

import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/**
 * Shows every physical plan to a listener just before it runs. A columnar rule is the only
 * extension that Spark calls after it has given each stateful operator its watermark. Spark finds
 * this class through {@link java.util.ServiceLoader}, so it is in sessions that tests build too.
 */
public final class PlanHook implements SparkSessionExtensionsProvider {

  private static volatile @Nullable Consumer<PhysicalPlan> listener;

  /** Sets the one listener. With none, plans are left as they are. */
  public static void listen(@Nullable Consumer<PhysicalPlan> plans) {
    listener = plans;
  }

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectColumnar(session ->
        new ColumnarRule() {
          @Override
          public Rule<SparkPlan> preColumnarTransitions() {
            return new Showing(session);
          }
        });
    return BoxedUnit.UNIT;
  }

  private static final class Showing extends Rule<SparkPlan> {
    private final SparkSession session;

    Showing(SparkSession session) {
      this.session = session;
    }

    @Override
    public SparkPlan apply(SparkPlan root) {
      Consumer<PhysicalPlan> current = listener;
      if (current == null) {
        return root;
      }
      PhysicalPlan plan = new PhysicalPlan(session, root);
      current.accept(plan);
      return plan.tapped();
    }
  }
}
