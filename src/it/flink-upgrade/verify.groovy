import io.github.flinkverify.it.Build

def restored = { report, test ->
  assert report.passed(test).test(test).conditions.any { it.name == 'upgrade' && it.status == 'passed' }
}

def withinFlink1 = Build.of(basedir, 2).report('target/from-1.18')
restored(withinFlink1, 'TotalsIT#inAPojo')
restored(withinFlink1, 'TotalsIT#inKryo')

def toFlink2 = Build.of(basedir, 4).report('target/from-1.20')
restored(toFlink2, 'TotalsIT#inAPojo')
def finding = toFlink2.failed('TotalsIT#inKryo', 'upgrade')
assert finding.operator == 'sum'
assert finding.message.contains('state "total"') && finding.message.contains('stored by Kryo on Flink 1.20.5')
return true
