package workload;

/** The sizes that the benchmark chose for this project. It writes them into its copy of this. */
final class Sizes {

  private Sizes() {}

  static int of(String name) {
    return switch (name) {
      // SIZES
      default -> throw new IllegalArgumentException("This workload has no size named " + name);
    };
  }
}
