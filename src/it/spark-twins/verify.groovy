import io.github.flinkverify.it.Build

Build.of(basedir, 1).totals(3, 0, 0, 0)

['3.5.10': 2, '4.3.0': 3].each { version, n ->
  def folder = "target/$version/flink-verify-reports".toString()
  def report = Build.of(basedir, n).totals(13, 7, 0, 0).report(folder)

  ['faulty', 'faultyFromFiles'].each {
    def late = report.failed('TightWatermarkIT#' + it, 'late-events')
    assert late.count == 6
    assert late.operator == 'groupBy(window)'
    assert late.message.contains('up to 150,000 ms (2m30s) behind, and the job allows 10,000 ms')
  }

  def seen = report.failed('DropDuplicatesIT#faulty', 'state-growth')
  assert seen.count == 300
  assert seen.message.contains('dropDuplicatesWithinWatermark()')

  def joined = report.failed('StreamJoinIT#faulty', 'state-growth')
  assert joined.count == 250
  assert joined.operator == 'join(id)'

  report.failed('ForeachBatchIT#faulty', 'recovery')

  assert report.failed('GroupingKeyIT#faultyWithAnAddedKey', 'upgrade').message.contains('no longer restores')
  assert report.failed('GroupingKeyIT#faultyWithAnotherKey', 'upgrade').message.contains('to other values')

  // A sound twin has really met the check that its faulty twin fails.
  ['TightWatermarkIT#sound': 'late-events', 'DropDuplicatesIT#sound': 'state-growth',
   'StreamJoinIT#sound': 'state-growth', 'ForeachBatchIT#sound': 'recovery',
   'ForeachBatchIT#soundAtLeastOnce': 'recovery', 'GroupingKeyIT#soundWithARenamedKey': 'upgrade'].each { name, check ->
    def test = report.passed(name).test(name)
    assert test.findings == []
    assert test.conditions.any { it.name == check && it.status == 'passed' }
  }

  assert new File(basedir, folder + '/index.html').text.contains('groupBy(window)')
}

// Spark would leave spark-warehouse and the like here.
assert basedir.listFiles().findAll { it.directory && !it.hidden }*.name.sort() == ['src', 'target']
