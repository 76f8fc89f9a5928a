import io.github.flinkverify.it.Build

def all = Build.of(basedir, 1).logs('JUnit cannot run the pipeline test it.OverlookedIT.hidden', 'OverlookedIT$Inner.unreached')
all.report('target/all')
  .threw('NoJobIT#ownEnvironment', 'createLocalEnvironment', 'getExecutionEnvironment')
  .threw('NoJobIT#neverExecutes', 'ran no job')
  .threw('BrokenSetUpIT#neverBegins', 'no database')
  .passed('BrokenTearDownIT#runs')
  .threw('BrokenTearDownIT#', 'still open')
Build.of(basedir, 2).logs('No pipeline test matches', 'NoSuchIT')
Build.of(basedir, 3).logs('s outside any test')
Build.of(basedir, 4).logs('flink-verify.parallelism is "many"')
assert !new File(basedir, 'target/flink-verify-reports/report.json').exists()
Build.of(basedir, 5).logs('-Dflink-verify.dept is not a parameter')
Build.of(basedir, 6).logs('late-event names no check')
Build.of(basedir, 7).logs('died with exit status 1', 'NoSuchOption').leftNothing()
return true
