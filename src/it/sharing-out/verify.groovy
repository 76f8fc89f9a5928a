import io.github.flinkverify.it.Build

assert Build.of(basedir, 1).report('target/forks').names() == ['OneIT#a', 'OneIT#b', 'TwoIT#a', 'TwoIT#b']
assert new File(basedir, 'target').list().count { it.endsWith('.forks-jvm') } == 2

Build.of(basedir, 2).totals(2, 0, 0, 0)

Build.of(basedir, 3).totals(2, 0, 0, 0)
Build.of(basedir, 4).logs('Missing shards', '2/2')
Build.of(basedir, 5).totals(3, 0, 0, 0)
def merged = Build.of(basedir, 6).totals(5, 0, 0, 0).report()
assert merged.names() == ['OneIT#a', 'OneIT#b', 'OneIT#c', 'TwoIT#a', 'TwoIT#b']
return true
