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

  // The last few runs may still be remembered, but not every one.
  def projects = { Maven.instances(maven.pid(), 'org.apache.maven.project.MavenProject') }
  def runs = { Maven.instances(jvm.first(), 'it.ValueIT$Loaded') }
  def (projectsBefore, runsBefore) = [projects(), runs()]
  (1..10).each { save ->
    source.text = sound + "// $save"
    maven.awaitLog('Waiting for a change').totals(1, 0, 0, 0)
  }
  assert projects() - projectsBefore < 5
  assert runs() - runsBefore < 5
  maven.interrupt()
}
build.leftNothing()
return true
