import io.github.flinkverify.it.Build

def report = Build.of(basedir).totals(6, 2, 1, 0).report()
report.failed('FaultsIT#countInAField', 'recovery')
report.failed('FaultsIT#everyRecordIsKept', 'state-growth')
report.failed('FaultsIT#arrayInTheKey', 'unstable-key')

report.passed('FaultsIT#countInState', 'ScriptIT#anIdlePartitionStopsHoldingBackTheWatermark', 'ScriptIT#recordsHaveTheirTimes')
for (name in ['recovery', 'parallelism', 'state-backend']) {
  assert report.test('FaultsIT#countInState').conditions.any { it.name == name && it.status == 'passed' }
}
return true
