import io.github.flinkverify.it.Build

Build.of(basedir).leftNothing().report()
  .passed('RestartIT#first', 'RestartIT#third')
  .threw('RestartIT#second', 'poison pill')
return true
