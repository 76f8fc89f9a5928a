package upgrade;

/** The job's types and settings after a careless change. */
public final class Job {

  static final String RENAMED_UID = "sums";
  static final String DROPPED_UID = null;
  static final int MAX_PARALLELISM = 256;
  static final int ROWS = 50;

  private Job() {}

  /** Kryo stores a constant by its position. */
  public enum Tier {
    GOLD,
    BRONZE
  }

  /** Its field has changed type. */
  public static final class Retyped {
    public long count;
  }

  /** It has gained a field. */
  public static final class Extended {
    public String note;
    public int count;
  }

  /** Its field has been renamed. */
  public static final class Renamed {
    public int total;

    int add() {
      return ++total;
    }
  }

  /** The key of a map, which has gained a field. */
  public static final class Place {
    public String region;
    public int shop;

    @Override
    public boolean equals(Object other) {
      return other instanceof Place place && place.shop == shop;
    }

    @Override
    public int hashCode() {
      return shop;
    }
  }

  static String retypedKey(int row) {
    return "key-" + row % 2;
  }

  static Integer otherKey(int row) {
    return row % 2 + 10;
  }
}
