import io.github.flinkverify.it.Build

def secrets = ['pom-s3cret', 'cli-s3cret', 'env-s3cret', 'flink-s3cret', 'line-s3cret', 'file-s3cret'] as String[]
def build = Build.of(basedir, 1).totals(7, 1, 0, 0).neverLogs(secrets).neverLogs('could not write the archive').logs('leaked ***')
assert !build.log().readLines().any { it.contains('::error::') && !it.contains('\\::error::') }
build.report('target/first').passed('GivenIT#hasItsSettings', 'GivenIT#runsOnTheToolchain',
  'GivenIT#hasNoSecretOnItsCommandLine', 'LoopbackIT#listensOnLoopbackOnly', 'CoverageIT#covers',
  'ConnectorIT#hasItsAssertionsOn')
new File(basedir, 'target/first').eachFile { file ->
  secrets.each { assert !file.text.contains(it) : file }
}
def output = new File(basedir, 'target/first/output.log').text
assert output.contains('printed ***') && output.contains('Starting Flink Mini Cluster')

def doubler = new File(basedir, 'target/site/jacoco/jacoco.csv').readLines().find { it.contains('Doubler') }.split(',')
assert doubler[4].toInteger() > 0
return true
