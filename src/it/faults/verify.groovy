import io.github.flinkverify.it.Build

def build = Build.of(basedir)
def expected = new File(basedir, 'expected.txt').readLines().findAll { !it.startsWith('#') }*.split(' ')

for (folder in ['target/new', 'target/old']) {
  def report = build.report(folder)
  for (row in expected) {
    def finding = report.failed(row[0], row[1])
    assert row.size() < 3 || finding.count == row[2] as int
  }
  report.names().findAll { name -> !expected.any { name.endsWith(it[0]) } }.each { report.passed(it) }

  def notRun = { test, check -> report.test(test).conditions.findAll { it.name == check && it.status == 'not-run' }*.reason.join() }
  assert notRun('RecoveryIT#soundThoughItCannotRunTwice', 'recovery').contains('cannot run twice')
  assert notRun('RecoveryIT#soundWithASourceThatCannotRestore', 'recovery').contains('does not restore its position')
  for (test in ['RecoveryIT#soundSinkThatFlushes', 'RecoveryIT#soundFileSinkThatCommits', 'RecoveryIT#soundWithAShortAndALongCollection']) {
    assert report.test(test).conditions.any { it.name == 'recovery' && it.status == 'passed' }
  }
  assert report.failed('RecoveryIT#sinkThatDoesNotFlushAtACheckpoint', 'recovery').message.contains('in no checkpoint: Buffering.buffer')
  assert report.failed('RecoveryIT#fieldInAScript', 'recovery').operator == 'count'
}

