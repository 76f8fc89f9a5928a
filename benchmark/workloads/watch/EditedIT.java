package workload;

class EditedIT extends OnCluster {

  // The benchmark raises this at each save.
  private static final int EDIT = 0;

  @JobTest
  void tumblingWindowsKeepEveryCent() throws Exception {
    Bounded.assertCountsEachRide(1, Jobs::perMinute);
    Figures.note("edit", EDIT);
    if (EDIT > 0) {
      Figures.resources(EDIT);
    }
  }
}
