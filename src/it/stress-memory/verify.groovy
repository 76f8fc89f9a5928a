import io.github.flinkverify.it.Build

Build.of(basedir).totals(3, 0, 1, 0).leftNothing().report()
  .passed('MemoryIT#first', 'MemoryIT#third')
  .threw('MemoryIT#second', 'ran out of memory', '-Xmx')
return true
