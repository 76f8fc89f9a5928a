package shop;

import java.net.URI;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import redis.clients.jedis.Jedis;

/** Finds each customer's region in the Redis hash {@code regions}. */
public final class RegionLookup extends RichMapFunction<Order, Sale> {

  private static final long serialVersionUID = 1L;

  private final URI address;
  private transient Jedis redis;

  public RegionLookup(URI address) {
    this.address = address;
  }

  @Override
  public void open(OpenContext context) {
    redis = new Jedis(address);
  }

  @Override
  public Sale map(Order order) {
    String region = redis.hget("regions", order.customer());
    return new Sale(order.id(), Objects.requireNonNullElse(region, "unknown"), order.amount());
  }

  @Override
  public void close() {
    if (redis != null) {
      redis.close();
    }
  }
}
