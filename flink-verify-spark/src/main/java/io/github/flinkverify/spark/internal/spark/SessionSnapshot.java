package io.github.flinkverify.spark.internal.spark;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import scala.Tuple2;

/**
 * A session's settings and temporary views at one time. The public ways to list them return Scala
 * collections or run a job, and the public way to set them refuses static settings.
 */
public final class SessionSnapshot {

  private final SparkSession session;
  private final Map<String, String> settings;
  private final List<String> views;

  public SessionSnapshot(SparkSession session) {
    this.session = session;
    this.settings = settings();
    this.views = views();
  }

  /** Undoes what has been set since, and drops the views that have been made since. */
  public void restore() {
    settings().keySet().stream()
        .filter(name -> !settings.containsKey(name))
        .forEach(session.sessionState().conf()::unsetConf);
    Map<String, String> now = settings();
    settings.forEach((name, value) -> {
      if (!value.equals(now.get(name))) {
        session.sessionState().conf().setConfString(name, value);
      }
    });
    views().stream().filter(view -> !views.contains(view)).forEach(session.catalog()::dropTempView);
  }

  private Map<String, String> settings() {
    Map<String, String> all = new HashMap<>();
    for (Tuple2<?, ?> setting : Scala.list(session.conf(), "getAll", Tuple2.class)) {
      all.put((String) setting._1(), (String) setting._2());
    }
    return all;
  }

  private List<String> views() {
    return Scala.list(session.sessionState().catalog(), "getTempViewNames", String.class);
  }
}
