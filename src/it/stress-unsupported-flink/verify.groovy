import io.github.flinkverify.it.Build

Build.of(basedir).logs('1.17.2', '1.18 or later').totals(0, 0, 0, 0).neverLogs('NoClassDefFoundError').leftNothing()
return true
