package workload;

class SoakIT extends Counted {

  @JobTest
  void tumblingWindowsKeepEveryCent() throws Exception {
    Bounded.assertCountsEachRide(1, Jobs::perMinute);
  }

  @JobTest
  void repeatedRidesCountOnce() throws Exception {
    Bounded.assertCountsEachRide(1, rides -> Jobs.distinct(rides.union(rides)));
  }
}
