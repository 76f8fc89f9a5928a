package workload;

class PlainIT extends OnCluster {

  @JobTest
  void tumblingWindowsKeepEveryCent() throws Exception {
    Bounded.assertCountsEachRide(1, Jobs::perMinute);
  }

  @JobTest
  void slidingWindowsSeeEachRideTwice() throws Exception {
    Bounded.assertCountsEachRide(2, Jobs::sliding);
  }

  @JobTest
  void sessionsKeepEveryCent() throws Exception {
    Bounded.assertCountsEachRide(1, Jobs::sessions);
  }

  @JobTest
  void repeatedRidesCountOnce() throws Exception {
    Bounded.assertCountsEachRide(1, rides -> Jobs.distinct(rides.union(rides)));
  }

  @JobTest
  void twoKeyedStagesKeepEveryCent() throws Exception {
    Bounded.assertCountsEachRide(1, rides -> Jobs.perMinute(Jobs.distinct(rides)));
  }
}
