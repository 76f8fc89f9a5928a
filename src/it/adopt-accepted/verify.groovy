import io.github.flinkverify.it.Build

Build.of(basedir, 1).totals(3, 0, 0, 0).logs('now accepted in flink-verify-accepted.txt')
assert new File(basedir, 'flink-verify-accepted.txt').readLines().findAll { !it.startsWith('#') } == [
  'format 1',
  'it.CountsTest#breaksItsAssertion | late-events | sum | 1',
  'it.CountsTest#losesMore | late-events | sum | 1',
  'it.CountsTest#staysAsItWas | late-events | sum | 1']

def report = Build.of(basedir, 2).totals(3, 2, 0, 0).report()
report.passed('CountsTest#staysAsItWas')
assert report.failed('CountsTest#losesMore', 'late-events').count == 2
report.threw('CountsTest#breaksItsAssertion', 'expected: <[300, 0]> but was: <[300, 3100]>')
true
