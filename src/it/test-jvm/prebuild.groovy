// The newest JDK that is installed beside this one, so that the tests also run on a later Java.
def feature = { File jdk -> (new File(jdk, 'release').text =~ /JAVA_VERSION="(\d+)/)[0][1].toInteger() }
def newest = new File(System.getProperty('java.home')).parentFile.listFiles()
  .findAll { new File(it, 'release').exists() && new File(it, 'bin/java').exists() && feature(it) <= 25 }
  .max(feature).canonicalPath
new File(basedir, 'toolchain-home').text = newest
new File(basedir, 'toolchains.xml').text = """<toolchains><toolchain>
  <type>jdk</type>
  <provides><vendor>newest</vendor></provides>
  <configuration><jdkHome>$newest</jdkHome></configuration>
</toolchain></toolchains>"""
return true
