import io.github.flinkverify.it.Build
import io.github.flinkverify.it.Maven

def source = new File(basedir, 'src/main/java/it/Value.java')
def sound = source.text
def build = Maven.start(localRepositoryPath, basedir, 'flink-verify:watch', '-Dflink-verify.depth=standard').withCloseable { maven ->
  maven.awaitLog('Waiting for a change').totals(1, 0, 0, 0)
  def jvm = maven.children()

  source.text = sound.replace('n + 1', 'n + 5')
  maven.awaitLog('Waiting for a change').totals(1, 1, 0, 0).logs('but was: <[6, 6, 6]>')

  source.text = sound.replace('n + 1', 'n +')
  maven.awaitLog('Waiting for a change').logs('Value.java').neverLogs('Tests run')
  assert !new File(basedir, 'target/flink-verify-reports/report.json').exists()

  source.text = sound
  maven.awaitLog('Waiting for a change').totals(1, 0, 0, 0)
  assert maven.children() == jvm
  maven.interrupt()
}
build.leftNothing()
return true
