import io.github.flinkverify.it.Build

def pooled = { String folder ->
  new File(basedir, "$folder/output.log").readLines().findAll { it.endsWith(' ran in a pool') }.collect { it.split()[0] } as Set
}

Build.of(basedir, 1).totals(6, 0, 0, 0).logs('2 of 5 classes share nothing')
assert pooled('target/sound') == ['WideOneIT', 'WideTwoIT'] as Set

Build.of(basedir, 2).totals(4, 0, 1, 0).logsOnce('The rest run one class at a time').report('target/greedy')
  .threw('GreedyIT#hoards', 'ran out of memory')

Build.of(basedir, 3).totals(4, 1, 0, 0).logsOnce('The rest run one class at a time').logs('time limit of 1 s')

Build.of(basedir, 4).totals(3, 0, 0, 0).neverLogs('share nothing').leftNothing()
assert pooled('target/flink-verify-reports').isEmpty()
return true
