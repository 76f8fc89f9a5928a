import io.github.flinkverify.it.Build

['target/new', 'target/old'].eachWithIndex { folder, index ->
  def report = Build.of(basedir, index + 1).report(folder)
  assert report.names().size() == 13

  report.passed(
    'DeliveryIT#anExactlyOnceSinkWritesEachRecordOnceThroughCrashes',
    'DeliveryIT#anAtLeastOnceSinkPassesWhenNothingMoreIsDeclared',
    'DeliveryIT#aBoundedJobsOutputIsTakenAfterItsEnd',
    'DeliveryIT#aJobThatStartsAtTheLatestOffsetsSeesOnlyWhatFollows',
    'DeliveryIT#outputIsAwaitedThroughATopicBetweenTwoJobs',
    'DeliveryIT#outputFromTheWallClockIsAwaitedByItsCount',
    'WaitsIT#onlyAWaitThatTheJobLeavesOpenIsShortened',
    'PartitionsIT#anEmptyPartitionThatWillGoIdleIsNoFault',
    'PartitionsIT#partitionsThatAllHaveRecordsCloseTheirWindows')
  def crashed = [
    'DeliveryIT#anExactlyOnceSinkWritesEachRecordOnceThroughCrashes',
    'PartitionsIT#partitionsThatAllHaveRecordsCloseTheirWindows']
  crashed.each { name ->
    assert report.test(name).conditions.find { it.name == 'recovery' }.status == 'passed'
  }

  def warnings = { name -> report.test(name).findings.findAll { it.check == 'configuration' } }
  assert warnings(crashed[0]).any { it.operator == 'output' && it.message.contains('transaction.max.timeout.ms') }
  assert warnings('DeliveryIT#anAtLeastOnceSinkPassesWhenNothingMoreIsDeclared') == []

  report.failed('DeliveryIT#anAtLeastOnceSinkRepeatsRecordsAfterACrash', 'recovery')
  def stalled = report.failed('PartitionsIT#anEmptyPartitionHoldsTheWindowsBack', 'stalled-watermark')
  assert stalled.message =~ /input-\p{XDigit}{8}-2/

  def place = 'topic numbers, partition 1, offset 2'
  report.threw('BadRecordsIT#aTombstoneBreaksTheDeserializer', place, 'a tombstone')
  report.threw('BadRecordsIT#aMalformedRecordBreaksTheDeserializer', place, '"three"', 'NumberFormatException')
}
true
