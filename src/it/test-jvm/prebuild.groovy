// The oldest supported JDK that is installed beside this one, since the test JVM may be older than Maven's.
def feature = { File jdk -> (new File(jdk, 'release').text =~ /JAVA_VERSION="(\d+)/)[0][1].toInteger() }
def oldest = new File(System.getProperty('java.home')).parentFile.listFiles()
  .findAll { new File(it, 'release').exists() && new File(it, 'bin/java').exists() && feature(it) >= 17 }
  .min(feature).canonicalPath
new File(basedir, 'toolchain-home').text = oldest
new File(basedir, 'toolchains.xml').text = """<toolchains><toolchain>
  <type>jdk</type>
  <provides><vendor>oldest</vendor></provides>
  <configuration><jdkHome>$oldest</jdkHome></configuration>
</toolchain></toolchains>"""
return true
