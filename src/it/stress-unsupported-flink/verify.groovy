import io.github.flinkverify.it.Build

Build.of(basedir).logs('1.19.3', '1.20').totals(0, 0, 0, 0).neverLogs('NoClassDefFoundError').leftNothing()
return true
