package io.github.flinkverify.datastream.internal.rpc;

import io.github.flinkverify.datastream.internal.flink.Clusters;
import java.io.Serializable;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.flink.runtime.rpc.FencedRpcGateway;
import org.apache.flink.runtime.rpc.RpcEndpoint;
import org.apache.flink.runtime.rpc.RpcGateway;
import org.apache.flink.runtime.rpc.RpcServer;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.rpc.RpcUtils;
import org.apache.flink.runtime.rpc.exceptions.RpcConnectionException;
import org.apache.flink.util.concurrent.ScheduledExecutor;
import org.apache.flink.util.concurrent.ScheduledExecutorServiceAdapter;
import org.jspecify.annotations.Nullable;

/** Hosts endpoints, and finds those of its whole system by name. */
final class LocalRpcService implements RpcService, Clusters.Host {

  private final Map<String, Endpoint> all;
  private final Map<RpcServer, Endpoint> own = new ConcurrentHashMap<>();
  private final ExecutorService pool;
  private final ScheduledThreadPoolExecutor timer;

  LocalRpcService(Map<String, Endpoint> all, ThreadFactory threads) {
    this.all = all;
    pool = Executors.newCachedThreadPool(threads);
    timer = new ScheduledThreadPoolExecutor(1, threads, new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
  }

  @Override
  public List<RpcEndpoint> components() {
    return all.values().stream().map(Endpoint::target).toList();
  }

  @Override
  public String getAddress() {
    return InetAddress.getLoopbackAddress().getHostAddress();
  }

  @Override
  public int getPort() {
    return -1;
  }

  @Override
  public <C extends RpcGateway> C getSelfGateway(Class<C> type, RpcServer server) {
    return type.cast(server);
  }

  @Override
  public <C extends RpcGateway> CompletableFuture<C> connect(String address, Class<C> type) {
    return gateway(address, null, type);
  }

  @Override
  public <F extends Serializable, C extends FencedRpcGateway<F>> CompletableFuture<C> connect(
      String address, F token, Class<C> type) {
    return gateway(address, token, type);
  }

  @Override
  public <C extends RpcEndpoint & RpcGateway> RpcServer startServer(
      C target, Map<String, String> loggingContext) {
    return startServer(target);
  }

  /** This is the interface's method before Flink 1.20. */
  public <C extends RpcEndpoint & RpcGateway> RpcServer startServer(C target) {
    Endpoint endpoint = new Endpoint(target, getAddress(), pool, timer);
    List<Class<?>> types =
        new ArrayList<>(RpcUtils.extractImplementedRpcGateways(target.getClass()));
    types.add(RpcServer.class);
    RpcServer server = (RpcServer) endpoint.gateway(types, null);
    all.put(endpoint.getAddress(), endpoint);
    own.put(server, endpoint);
    endpoint
        .getTerminationFuture()
        .whenComplete((done, failure) -> {
          all.remove(endpoint.getAddress(), endpoint);
          own.remove(server);
        });
    return server;
  }

  @Override
  public void stopServer(RpcServer server) {
    Optional.ofNullable(own.get(server)).ifPresent(Endpoint::terminate);
  }

  @Override
  public ScheduledExecutor getScheduledExecutor() {
    return new ScheduledExecutorServiceAdapter(timer);
  }

  @Override
  public CompletableFuture<Void> closeAsync() {
    List<Endpoint> left = List.copyOf(own.values());
    left.forEach(Endpoint::terminate);
    return CompletableFuture.allOf(
            left.stream().map(Endpoint::getTerminationFuture).toArray(CompletableFuture<?>[]::new))
        .whenComplete((done, failure) -> {
          timer.shutdownNow();
          pool.shutdown();
        });
  }

  private <C> CompletableFuture<C> gateway(String address, @Nullable Object token, Class<C> type) {
    Endpoint endpoint = all.get(address);
    return endpoint == null
        ? CompletableFuture.failedFuture(
            new RpcConnectionException("No endpoint has the address " + address + "."))
        : CompletableFuture.completedFuture(type.cast(endpoint.gateway(List.of(type), token)));
  }
}
