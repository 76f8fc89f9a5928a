import io.github.flinkverify.it.Build

def build = Build.of(basedir).totals(3, 0, 0, 0).neverLogs('xxxxxxxx').leftNothing()
def log = new File(basedir, 'target/flink-verify-reports/output.log')
assert log.length() < 70_000_000
assert log.text.endsWith('is not kept.\n')
return true
