import io.github.flinkverify.it.Build
import io.github.flinkverify.it.Maven

def port = new ServerSocket(0, 1, InetAddress.loopbackAddress).withCloseable { it.localPort }
Maven.start(localRepositoryPath, basedir, 'flink-verify:test', '-Dflink-verify.debug', "-Dflink-verify.debugPort=$port").withCloseable { maven ->
  maven.awaitLog("waits for a debugger at localhost:$port")
  maven.awaitText('target/flink-verify-reports/output.log', 'Listening for transport')
  new Socket('localhost', port).withCloseable { debugger ->
    debugger.outputStream.write('JDWP-Handshake'.bytes)
    assert new String(debugger.inputStream.readNBytes(14)) == 'JDWP-Handshake'
  }
  maven.end().totals(1, 0, 0, 0).logs('BUILD SUCCESS')
}
return true
