package workload;

/** Two rides in one minute, and one in the next. */
final class Story {

  static final Ride FIRST = new Ride(1, "harbour", 100, 10_000);
  static final Ride SECOND = new Ride(2, "harbour", 200, 50_000);
  static final Ride NEXT_MINUTE = new Ride(3, "harbour", 25, 70_000);

  private Story() {}
}
