import io.github.flinkverify.it.Build

def finding = 'late-events  LateIT.dropsOne  operator "latest"'
Build.of(basedir, 1).logsOnce(finding).totals(1, 1, 0, 0).logs('(clean-up)', ':verify (deferred) on project gate: 1 of 1')
Build.of(basedir, 2).logs(':test (default) on project gate: 1 of 1').neverLogs('(clean-up)')
Build.of(basedir, 3).logsOnce(finding).totals(1, 1, 0, 0)
Build.of(basedir, 4).logsOnce('[WARNING] ' + finding).totals(1, 0, 0, 0).logs('late-events, state-growth ran in 1 of 1 test')
(5..8).each { Build.of(basedir, it).logs('Pipeline tests are skipped').neverLogs('LateIT') }
Build.of(basedir, 9).logs('There is nothing to verify')
Build.of(basedir, 10).logs('taskManagers', 'flink-verify.depth')
Build.of(basedir, 11).totals(1, 1, 0, 0).logsOnce('This check is required, and did not run: quick depth leaves it out')
Build.of(basedir, 12).logsOnce('"recovry" in flink-verify.requiredChecks names no check').neverLogs('LateIT')
Build.of(basedir, 13).totals(1, 1, 0, 0).logsOnce('In production, events come up to 2 min late, and the job allows 0 ms')
Build.of(basedir, 14).logsOnce('flink-verify.production.worstDelay is "soon", but must be a length of time').neverLogs('LateIT')
Build.of(basedir, 15).logs('junit-platform.properties has flink-verify.dept, which is not a setting').neverLogs('LateIT')
return true
