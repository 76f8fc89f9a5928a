import io.github.flinkverify.it.Build
import io.github.flinkverify.it.Maven

def reports = [Build.of(basedir, 2).report('target/new')]
if (exhaustive == 'true') {
  reports << Maven.run(localRepositoryPath, basedir, 'flink-verify:test', '-Dflink-verify.reportsDirectory=target/old', '-Dflink.version=1.20.5', '-Dconnector.version=3.4.0-1.20').logs('BUILD FAILURE').report('target/old')
}

reports.eachWithIndex { report, index ->
  assert report.names().size() == 14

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
    assert report.test(name).conditions.any { it.name == 'recovery' && it.status == 'passed' }
  }

  def warnings = { name -> report.test(name).findings.findAll { it.check == 'configuration' } }
  assert warnings(crashed[0]).any { it.operator == 'output' && it.message.contains('transaction.max.timeout.ms') }
  assert warnings('DeliveryIT#anAtLeastOnceSinkPassesWhenNothingMoreIsDeclared') == []

  def exactlyOnce = report.test(crashed[0]).conditions
  def met = exactlyOnce.find { it.name == 'recovery' && it.status == 'passed' }.coverage
  ['a task failure before', 'a process death before', 'an aborted checkpoint', 'a task failure between', 'a process death between', 'at a higher', 'at a lower'].each {
    assert met.contains(it)
  }
  assert index > 0 || exactlyOnce.any { it.name == 'upgrade' && it.status == 'passed' }

  report.failed('DeliveryIT#anAtLeastOnceSinkRepeatsRecordsAfterACrash', 'recovery')
  def stalled = report.failed('PartitionsIT#anEmptyPartitionHoldsTheWindowsBack', 'stalled-watermark')
  assert stalled.message =~ /input-\p{XDigit}{8}-2/

  def few = 'FewRecordsIT#threeMessagesShowALeak'
  assert report.failed(few, 'state-growth').operator == 'keep'
  assert report.test(few).findings.any { it.check == 'bad-record' && it.message.startsWith('Numbers throws at a damaged message') }

  def place = 'topic numbers, partition 1, offset 2'
  report.threw('BadRecordsIT#aTombstoneBreaksTheDeserializer', place, 'a tombstone')
  report.threw('BadRecordsIT#aMalformedRecordBreaksTheDeserializer', place, '"three"', 'NumberFormatException')
}
true
