import io.github.flinkverify.it.Build
import io.github.flinkverify.it.Maven

def interrupted = Maven.start(localRepositoryPath, basedir, 'flink-verify:test').withCloseable { maven ->
  maven.awaitText('target/flink-verify-reports/report.json', 'SlowIT')
  maven.interrupt()
}
interrupted.logs('Maven was interrupted').totals(1, 0, 0, 0).leftNothing().report().passed('SlowIT#first')

assert new File(basedir, 'target/flink-verify-reports/report.json').delete()
def killed = Maven.start(localRepositoryPath, basedir, 'flink-verify:test').withCloseable { maven ->
  maven.awaitText('target/flink-verify-reports/report.json', 'SlowIT')
  maven.kill()
}
assert killed.leftNothing().report().passed('SlowIT#first').json().problems[0].contains('had not finished')
return true
