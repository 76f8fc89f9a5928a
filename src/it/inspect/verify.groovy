import io.github.flinkverify.it.Build

def inspected = Build.of(basedir, 1)
    .logs('gives it no watermarks', 'has no uid', 'class ClickJobPipelineIT', '"click count"', '<artifactId>flink-verify-datastream</artifactId>')
    .neverLogs('hunter2')
    .totals(1, 0, 0, 0)
def findings = inspected.report().test('Inspection#ofMain').findings
assert findings*.check.toSet() == ['configuration', 'upgrade'].toSet()
assert !new File(basedir, 'source-was-read').exists()

Build.of(basedir, 2).totals(1, 0, 0, 0).leftNothing()
return true
