import io.github.flinkverify.internal.system.Folders

// The builds run in a copy whose path has a space and an escape in it, as a URI would spell one.
def project = new File(basedir, 'my project %20')
Folders.copy(new File(basedir, 'src').toPath(), new File(project, 'src').toPath())
new File(project, 'pom.xml').text = new File(basedir, 'pom.xml').text.replace('../parent/', '../../parent/')
// As a JVM leaves it that is killed while it stores.
new File(project, 'src/test/flink-verify/upgrade.FormatIT/format1.draft/0').mkdirs()
return true
