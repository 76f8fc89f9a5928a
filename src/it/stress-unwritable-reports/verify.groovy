import io.github.flinkverify.it.Build

Build.of(basedir).logs('The reports cannot be written to', 'pom.xml/reports').neverLogs('Tests run').leftNothing()
return true
