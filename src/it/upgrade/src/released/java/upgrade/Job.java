package upgrade;

/** The job's types and settings as they were released. */
public final class Job {

  static final String RENAMED_UID = "totals";
  static final String DROPPED_UID = "totals";
  static final int MAX_PARALLELISM = 128;
  static final int ROWS = 40;

  private Job() {}

  /** Kryo stores a constant by its position. */
  public enum Tier {
    BRONZE,
    GOLD
  }

  /** Its field will change type. */
  public static final class Retyped {
    public int count;
  }

  /** It will gain a field. */
  public static final class Extended {
    public int count;
  }

  /** Its field will be renamed. */
  public static final class Renamed {
    public int count;

    int add() {
      return ++count;
    }
  }

  /** The key of a map, which will gain a field. */
  public static final class Place {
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

  static Integer retypedKey(int row) {
    return row % 2;
  }

  static Integer otherKey(int row) {
    return row % 2;
  }
}
