import io.github.flinkverify.it.Build

def pooled = { String folder ->
  new File(basedir, "$folder/output.log").readLines().findAll { it.endsWith(' ran in a pool') }.collect { it.split()[0] } as Set
}

Build.of(basedir, 1).totals(3, 0, 0, 0).logs('recovery ran in 3 of 3 tests')
assert pooled('target/two') == ['WideOneIT', 'WideTwoIT'] as Set

Build.of(basedir, 2).totals(3, 0, 0, 0).leftNothing()
assert pooled('target/flink-verify-reports').isEmpty()

Build.of(basedir, 3).logs('concurrentClasses is "auto", but must be a whole number').neverLogs('Tests run')
return true
