import io.github.flinkverify.it.Build

def snippet = { "<artifactId>$it</artifactId>".toString() }
Build.of(basedir, 1).logs(snippet('flink-verify-datastream')).neverLogs(snippet('flink-streaming-java'))
Build.of(basedir, 2).logs(snippet('flink-test-utils'), '<version>2.3.0</version>').neverLogs(snippet('flink-verify-datastream'))
Build.of(basedir, 3).logs(snippet('flink-streaming-java'), snippet('flink-test-utils')).leftNothing()
return true
