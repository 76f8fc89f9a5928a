import io.github.flinkverify.it.Build

def expected = [
  'AnyName#runs', 'Base$Shared#inheritedAndNested', 'StylesTest#aborted', 'StylesTest#disabled',
  'StylesTest#inherited', 'StylesTest#metaAnnotated', 'StylesTest#parameterized',
  'StylesTest#parameterized', 'StylesTest#repeated', 'StylesTest#repeated', 'StylesTest$Inner#nested',
  'WithArguments#counts', 'WithArguments#counts', 'WithArguments#other', 'WithArguments#other']

def direct = Build.of(basedir, 1).logsOnce(':testCompile').neverLogs('surefire').totals(15, 0, 0, 2)
assert direct.report('target/direct').names() == expected

def lifecycle = Build.of(basedir, 2).logsOnce(':testCompile').totals(15, 0, 0, 2)
lifecycle.logs('Tests run: 1, Failures: 0, Errors: 0, Skipped: 0')
assert lifecycle.report().names() == expected

assert Build.of(basedir, 3).report('target/one').names() == ['WithArguments#other'] * 2
