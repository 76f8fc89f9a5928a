import io.github.flinkverify.it.Build

Build.of(basedir).totals(3, 0, 1, 0).leftNothing().report()
  .passed('KilledIT#first', 'KilledIT#third')
  .threw('KilledIT#second', 'was killed')
return true
