import io.github.flinkverify.it.Build

def build = Build.of(basedir).leftNothing()
build.report()
  .passed('DeafFunctionIT#first', 'DeafFunctionIT#third', 'DeafTestIT#first', 'DeafTestIT#third')
  .threw('DeafFunctionIT#second', 'time limit', 'acquireUninterruptibly')
  .threw('DeafTestIT#second', 'time limit', 'acquireUninterruptibly')
return true
