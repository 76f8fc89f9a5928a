import io.github.flinkverify.it.Build

[1, 2].each { Build.of(basedir, it).logs('it.ShopIT: 1 passed', 'it.SecondIT: 1 passed').leftNothing() }
Build.of(basedir, 3).logs('it.ShopIT: 1 passed').neverLogs('SecondIT')
Build.of(basedir, 4).logs('No module had a pipeline test to run')
return true
