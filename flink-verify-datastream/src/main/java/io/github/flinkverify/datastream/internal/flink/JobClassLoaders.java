package io.github.flinkverify.datastream.internal.flink;

import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.runtime.dispatcher.Dispatcher;
import org.apache.flink.runtime.execution.librarycache.BlobLibraryCacheManager;
import org.apache.flink.runtime.execution.librarycache.BlobLibraryCacheManager.ClassLoaderFactory;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobManagerSharedServices;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.taskexecutor.TaskExecutor;

/**
 * Lets a job use its test's own classes when the cluster's class loader does not have them, as
 * under the watch goal. Flink can only load a second copy from a URL, whose static fields would not
 * be the test's, and has no setting for the parent of a job's class loader.
 */
public final class JobClassLoaders implements ClassLoaderFactory {

  private static final FlinkField<ClassLoaderFactory> FACTORY =
      FlinkClass.of(BlobLibraryCacheManager.class).field("classLoaderFactory");
  private static final FlinkField<JobManagerSharedServices> SERVICES =
      FlinkClass.of(Dispatcher.class).field("jobManagerSharedServices");
  // A job with no classpath at all would be given the system class loader.
  private static final URI MARK = URI.create("file:/flink-verify/test-classes/");

  private final ClassLoaderFactory flinks;
  private volatile ClassLoader tests;

  private JobClassLoaders(ClassLoaderFactory flinks, ClassLoader tests) {
    this.flinks = flinks;
    this.tests = tests;
  }

  /** Makes the classes of {@code tests} those of a job that is about to be submitted. */
  public static synchronized void share(ClassLoader tests, JobGraph graph, MiniCluster cluster)
      throws Exception {
    if (Objects.equals(tests, MiniCluster.class.getClassLoader())) {
      return;
    }
    for (Object libraries : libraryCaches(cluster)) {
      ClassLoaderFactory factory = FACTORY.get(libraries);
      if (factory instanceof JobClassLoaders ours) {
        ours.tests = tests;
      } else {
        FACTORY.set(libraries, new JobClassLoaders(factory, tests));
      }
    }
    // A graph is submitted again after a crash.
    List<URL> classpath = new ArrayList<>(List.of(unmarked(graph.getClasspaths().stream())));
    classpath.add(MARK.toURL());
    graph.setClasspaths(classpath);
  }

  @Override
  public URLClassLoader createClassLoader(URL[] libraries) {
    URL[] real = unmarked(Stream.of(libraries));
    return real.length == libraries.length
        ? flinks.createClassLoader(libraries)
        : new URLClassLoader(real, tests);
  }

  private static URL[] unmarked(Stream<URL> classpath) {
    return classpath.filter(url -> !url.getPath().equals(MARK.getPath())).toArray(URL[]::new);
  }

  private static List<Object> libraryCaches(MiniCluster cluster) throws Exception {
    // The dispatcher exists once it has answered.
    cluster.requestClusterOverview().get();

    List<Object> caches = new ArrayList<>();
    for (Object endpoint : Clusters.components(cluster)) {
      if (endpoint instanceof TaskExecutor) {
        caches.add(Clusters.LIBRARIES.get(endpoint));
      } else if (endpoint instanceof Dispatcher) {
        caches.add(SERVICES.get(endpoint).getLibraryCacheManager());
      }
    }
    return caches;
  }
}
