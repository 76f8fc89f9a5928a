package workload;

class SingleIT extends OnCluster {

  @JobTest
  void tumblingWindowsKeepEveryCent() throws Exception {
    Bounded.assertCountsEachRide(1, Jobs::perMinute);
  }
}
