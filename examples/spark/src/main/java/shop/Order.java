package shop;

import java.time.Instant;

/** An order, as the JavaBean that Spark's bean encoder needs. */
public class Order {

  private String id;
  private String region;
  private long amount;
  private Instant time;

  public Order() {}

  public Order(String id, String region, long amount, Instant time) {
    this.id = id;
    this.region = region;
    this.amount = amount;
    this.time = time;
  }

  public String getId() {
    return id;
  }

  public void setId(String id) {
    this.id = id;
  }

  public String getRegion() {
    return region;
  }

  public void setRegion(String region) {
    this.region = region;
  }

  public long getAmount() {
    return amount;
  }

  public void setAmount(long amount) {
    this.amount = amount;
  }

  public Instant getTime() {
    return time;
  }

  public void setTime(Instant time) {
    this.time = time;
  }

  @Override
  public String toString() {
    return "Order[" + id + ", " + region + ", " + amount + ", " + time + "]";
  }
}
