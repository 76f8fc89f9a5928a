package io.github.flinkverify.datastream.internal.rpc;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rpc.AddressResolution;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.jspecify.annotations.Nullable;

/** Connects the endpoints of one MiniCluster by direct calls. It opens no socket. */
public final class LocalRpcSystem implements RpcSystem, RpcSystem.RpcServiceBuilder {

  private final Map<String, Endpoint> endpoints = new ConcurrentHashMap<>();
  private final ThreadFactory threads;

  public LocalRpcSystem(ThreadFactory threads) {
    this.threads = threads;
  }

  @Override
  public RpcService createAndStart() {
    return new LocalRpcService(endpoints, threads);
  }

  @Override
  public RpcServiceBuilder localServiceBuilder(Configuration configuration) {
    return this;
  }

  @Override
  public RpcServiceBuilder remoteServiceBuilder(
      Configuration configuration, @Nullable String address, String ports) {
    return this;
  }

  @Override
  public String getRpcUrl(
      String host,
      int port,
      String endpoint,
      AddressResolution resolution,
      Configuration configuration) {
    return endpoint;
  }

  @Override
  public InetSocketAddress getInetSocketAddressFromRpcUrl(String url) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  }

  @Override
  public long getMaximumMessageSizeInBytes(Configuration configuration) {
    return Integer.MAX_VALUE;
  }

  @Override
  public RpcServiceBuilder withComponentName(String name) {
    return this;
  }

  @Override
  public RpcServiceBuilder withBindAddress(String address) {
    return this;
  }

  @Override
  public RpcServiceBuilder withBindPort(int port) {
    return this;
  }

  @Override
  public RpcServiceBuilder withExecutorConfiguration(
      FixedThreadPoolExecutorConfiguration executor) {
    return this;
  }

  @Override
  public RpcServiceBuilder withExecutorConfiguration(ForkJoinExecutorConfiguration executor) {
    return this;
  }
}
