import io.github.flinkverify.it.Build

def finding = 'late-events  LateIT.dropsOne  operator "latest"'
Build.of(basedir, 1).logsOnce(finding).totals(1, 1, 0, 0).logs('(clean-up)', ':verify (deferred) on project gate: 1 of 1')
Build.of(basedir, 2).logs(':test (default) on project gate: 1 of 1').neverLogs('(clean-up)')
Build.of(basedir, 3).logsOnce(finding).totals(1, 1, 0, 0)
Build.of(basedir, 4).logsOnce('[WARNING] ' + finding).totals(1, 0, 0, 0)
(5..8).each { Build.of(basedir, it).logs('Pipeline tests are skipped').neverLogs('LateIT') }
Build.of(basedir, 9).logs('There is nothing to verify')
Build.of(basedir, 10).logs('taskManagers', 'flink-verify.depth')
return true
