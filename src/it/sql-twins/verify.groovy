import io.github.flinkverify.it.Build
import io.github.flinkverify.it.Maven

def losers = [
  twoPhaseWindow: 'GlobalWindowAggregate', onePhaseWindow: 'WindowAggregate',
  parallelWindowWithNoKeyInAnotherZone: 'GlobalWindowAggregate', hop: 'GlobalWindowAggregate',
  cumulate: 'GlobalWindowAggregate', session: 'WindowAggregate', groupWindow: 'GroupWindowAggregate',
  windowJoin: 'WindowJoin', windowTopN: 'WindowRank', windowDeduplication: 'WindowDeduplicate',
  intervalJoin: 'IntervalJoin', temporalJoin: 'TemporalJoin', sort: 'TemporalSort',
  boundedOver: 'OverAggregate', unboundedOver: 'OverAggregate', matchRecognize: 'Match',
  deduplication: 'Deduplicate']
def keepers = [
  joinKeepsEveryRow: 'a regular JOIN (where=[(id = id0)])',
  groupByKeepsEveryGroup: 'a GROUP BY or DISTINCT with no window (groupBy=[id])',
  deduplicationKeepsEveryKey: 'a deduplication with ROW_NUMBER() (key=[id])']

def current = Build.of(basedir, 2).report()
def expected = [(current): losers]
if (exhaustive == 'true') {
  def old = Maven.run(localRepositoryPath, basedir, 'flink-verify:test', '-Dflink-verify.baselines=target/none', '-Dflink.version=1.20.5', '-Dflink-table.version=1.20.3', '-Dflink-verify.reportsDirectory=target/old').logs('BUILD FAILURE')
  // Before Flink 2, a deduplication revises its result for a late row, and so loses none.
  expected[old.report('target/old')] = losers.findAll { it.key != 'deduplication' }
}

expected.each { report, losing ->
  losing.each { test, operator ->
    def finding = report.failed("TightWatermarkIT#$test", 'late-events')
    assert [test, finding.operator, finding.count] == [test, operator, 8d]
    report.threw("TightWatermarkIT#$test", 'expected: <68> but was: <60>')
  }
  assert report.failed('TightWatermarkIT#twoPhaseWindow', 'late-events').message.with {
    contains('8 of 68 events') && contains('+I[k0, 2026-03-01T10:00:11.500Z]') && contains('37,500 ms behind')
  }
  assert report.failed('ConnectorsIT#filesLoseLateRows', 'late-events').count == 8
  assert report.failed('PushdownIT#tightWatermark', 'late-events').with {
    count == 8 && message.contains('37,500 ms behind, and the job allows 1,999 ms')
  }
  keepers.each { test, operation ->
    def finding = report.failed("StateIT#$test", 'state-growth')
    assert finding.message.contains(operation) && finding.message.contains('table.exec.state.ttl')
  }
  report.failed('ScriptIT#aSilentPartitionStallsTheWindow', 'stalled-watermark')

  def faulty = losing.keySet().collect { "TightWatermarkIT#$it" } + keepers.keySet().collect { "StateIT#$it" } +
      ['ConnectorsIT#filesLoseLateRows', 'PushdownIT#tightWatermark', 'ScriptIT#aSilentPartitionStallsTheWindow', 'UpgradeIT#addedAggregate']
  (report.names() - faulty*.toString()).each { name ->
    report.passed(name)
    // One side of that join has two rows, and no idle timeout.
    def warned = name.endsWith('#lateRowsThatAJoinStillMatchesAreNotLost') ? ['stalled-watermark'] : []
    assert report.test(name).findings*.check == warned
    assert report.test(name).conditions.any { it.name == 'state-backend' && it.status == 'passed' }
  }
  losers.keySet().each { test ->
    assert report.test("AmpleWatermarkIT#$test").conditions.any { it.name == 'recovery' && it.status == 'passed' }
  }
}

assert current.failed('UpgradeIT#addedAggregate', 'upgrade').operator == 'GroupAggregate'
['sameQuery', 'sameScript'].each { test ->
  assert current.test("UpgradeIT#$test").conditions.find { it.name == 'upgrade' }.status == 'passed'
}
return true
