import io.github.flinkverify.it.Build

def build = Build.of(basedir).totals(6, 0, 3, 0).leftNothing()
build.logs('System.exit(0) was called', 'InvocationsIT.exitsOnTwo lost its JVM')
build.report()
  .passed('ExitIT#first', 'ExitIT#third')
  .threw('ExitIT#second', 'System.exit(0)', 'ExitIT.java')
  .threw('SetUpIT#neverBegins', 'System.exit(3)')
return true
