import io.github.flinkverify.it.Build

assert new File(basedir, 'my project %20/src/test/flink-verify/upgrade.FormatIT').list() as List == ['format1']

def report = Build.of(basedir, 2).report('my project %20/target/today/flink-verify-reports')

[
  changedUid            : 'has its uid',
  changedUidInAScript   : 'has its uid',
  missingUid            : 'has its uid',
  incompatibleType      : 'The field "count" has another type',
  renamedField          : 'The field "count" is gone. The field "total" is new.',
  mapKeyWithANewField   : 'not on the other of the heap and RocksDB',
  keyOfAnotherType      : 'The type of its key',
  otherKeyOfTheSameType : 'under other keys',
  changedMaxParallelism : 'was 128, and is now 256',
  reorderedEnumUnderKryo: 'to other values',
].each { test, cause ->
  def finding = report.failed("UpgradeIT#$test", 'upgrade')
  assert finding.operator == 'totals' && finding.message.contains('state "total"') && finding.message.contains(cause)
}

for (test in ['UpgradeIT#soundReorderedEnumUnderItsOwnSerializer', 'UpgradeIT#soundWithANewFieldAndANewStep', 'UpgradeIT#soundScript', 'FormatIT#format1']) {
  assert report.passed(test).test(test).conditions.any { it.name == 'upgrade' && it.status == 'passed' }
}

def changed = report.passed('UpgradeIT#soundWithALongerInput').test('UpgradeIT#soundWithALongerInput')
assert changed.conditions.any { it.name == 'upgrade' && it.status == 'not-run' && it.reason.contains('input has changed') }
