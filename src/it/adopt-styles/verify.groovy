import io.github.flinkverify.it.Build
import io.github.flinkverify.it.Maven

def outcomes = { test, check -> test.conditions.findAll { it.name == check && !it.part } }

def builds = ['target/new': Build.of(basedir, 1)]
if (exhaustive == 'true') {
  builds['target/old'] = Maven.run(localRepositoryPath, basedir, "io.github.flinkverify:flink-verify-maven-plugin:$version:test", '-Dflink-verify.adopt', '-Dflink-verify.classArchive=false', '-Dflink.version=1.20.5', '-Dflink-verify.reportsDirectory=target/old').logs('BUILD FAILURE')
}

builds.each { folder, build ->
  def report = build.totals(38, 12, 0, 2).report(folder)

  ['ExtensionTest', 'ExtendWithTest', 'HandStartedTest', 'BareTest'].each {
    assert report.failed("$it#faulty", 'late-events').count == 1
  }
  ['ClassRuleTest', 'SetUpOnceTest', 'DirectClusterTest'].each { report.failed("$it#faulty", 'recovery') }
  report.failed('BareTest#failsInParallel', 'parallelism')
  ['ExtensionTest', 'ExtendWithTest$Inner', 'ClassRuleTest', 'SetUpOnceTest', 'HandStartedTest', 'BareTest'].each {
    def sound = report.passed("$it#sound").test("$it#sound")
    ['late-events', 'recovery', 'state-backend'].each { check ->
      assert outcomes(sound, check)*.status == ['passed']
    }
  }

  def abandoned = report.json().tests.findAll { it.className == 'it.RuleTest' }
  assert abandoned.collect { [it.status, it.findings.findAll { it.severity == 'error' }*.check] }.toSet() ==
      [['failed', ['late-events']], ['passed', []]].toSet()

  ['ExtensionTest#followsItsJobById', 'DirectClusterTest#followsItsJobById', 'ClassRuleTest#findsItsJobOnItsCluster'].each {
    def test = report.passed(it).test(it)
    assert outcomes(test, 'state-backend')*.status == ['passed']
    assert test.conditions.find { it.name == 'recovery' && it.part == 'at a higher parallelism' }.reason.contains('cluster client')
  }
  assert outcomes(report.test('ExtensionTest#followsItsJobById'), 'recovery')*.status == ['passed']
  report.failed('OneSlotTest#losesItsCountUnderAClient', 'recovery')

  report.failed('OneSlotTest#failsInParallel', 'parallelism')
  assert outcomes(report.test('ExtendWithTest$Inner#sound'), 'parallelism')*.status == ['passed']
  ['ExtendWithTest$Inner#sound', 'ExtensionTest#sound'].each {
    assert !report.test(it).conditions.any { it.name == 'recovery' && it.part == 'at a higher parallelism' }
  }
  ['keepsItsParallelism': 'runs at parallelism 1', 'expectsOneInstance': 'the same records'].each { name, reason ->
    assert outcomes(report.passed("OneSlotTest#$name").test("OneSlotTest#$name"), 'parallelism')[0].reason.contains(reason)
  }

  assert report.failed('HarnessTest#faulty', 'state-growth').operator == 'PerMinute'
  ['sound', 'readsBroadcastState'].each { name ->
    def test = report.passed("HarnessTest#$name").test("HarnessTest#$name")
    assert !test.findings
    ['state-growth', 'recovery'].each { assert outcomes(test, it)*.status == ['passed'] }
  }
  assert report.passed('HarnessTest#countsInAField').test('HarnessTest#countsInAField').findings*.check == ['recovery']
  ['givesNoTimestamps': 'lack the timestamps', 'callsOutside': 'static field'].each { name, reason ->
    assert outcomes(report.passed("HarnessTest#$name").test("HarnessTest#$name"), 'state-growth')[0].reason.contains(reason)
  }

  report.passed('ExtensionTest#submitsAGraph', 'BareTest#runsLocally', 'BareTest#runsNoJob', 'BareTest#keepsItsParallelism',
      'BareTest#getsSurefiresSettings')
  build.logs(
      'ExtensionTest.submitsAGraph: Unchecked: a job went straight to a cluster',
      'BareTest.runsLocally: Unchecked: a job ran on a private cluster',
      'UnwatchableTest.usesDataStreamV2: Unchecked: a job uses the DataStream V2 API',
      "UnwatchableTest.configuresItsCluster: Unchecked: a job's environment sets rest.bind-address")
  assert report.test('BareTest#runsLocally').conditions*.status.toSet() == ['not-run'].toSet()
  assert !report.test('BareTest#runsNoJob').conditions
  assert outcomes(report.test('BareTest#keepsItsParallelism'), 'parallelism')*.status == ['not-run']
}

def required = Build.of(basedir, 2).totals(3, 1, 0, 0).report('target/required').passed('BareTest#sound', 'BareTest#runsNoJob')
assert required.failed('BareTest#runsLocally', 'late-events').message.contains('a job went unchecked')
true
