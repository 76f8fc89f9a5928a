import io.github.flinkverify.it.Build
import io.github.flinkverify.it.Maven

def run = { Maven.run(localRepositoryPath, basedir, 'flink-verify:test', '-Dflink-verify.classArchive=true', '-DargLine=-Xlog:class+load') }
def fromArchive = { new File(basedir, 'target/flink-verify-reports/output.log').text.contains('MiniCluster source: shared objects file') }
Build.of(basedir).totals(1, 0, 0, 0).leftNothing()

// The archive is due from the second build with these libraries.
run().totals(1, 0, 0, 0).leftNothing()

def source = new File(basedir, 'src/main/java/it/Value.java')
source.text = source.text.replace('n + 1', 'n + 5')
new File(basedir, 'src/test/resources').mkdirs()
new File(basedir, 'src/test/resources/log4j2-test.properties').text = '''
rootLogger.level = INFO
rootLogger.appenderRef.own.ref = own
appender.own.type = File
appender.own.name = own
appender.own.fileName = target/own.log
'''
run().totals(1, 1, 0, 0).logs('but was: <[6]>').neverLogs('Archiving')
assert fromArchive()
assert new File(basedir, 'target/own.log').text.contains('Starting Flink Mini Cluster')

// A project that replaces a library's file must come first on the classpath, as it does for Surefire.
new File(basedir, 'src/test/resources/META-INF/services').mkdirs()
new File(basedir, 'src/test/resources/META-INF/services/org.junit.platform.engine.TestEngine').text = ''
run().totals(1, 1, 0, 0).leftNothing()
assert !fromArchive()
return true
