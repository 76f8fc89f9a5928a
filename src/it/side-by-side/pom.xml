<?xml version="1.0" encoding="UTF-8"?>
<!-- Classes that share nothing run at once by default, and none is blamed for another's fault. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>it</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent/pom.xml</relativePath>
  </parent>
  <artifactId>side-by-side</artifactId>
  <properties>
    <argLine>-Xmx256m -XX:ActiveProcessorCount=2</argLine>
  </properties>
  <profiles>
    <profile>
      <id>sound</id>
      <properties>
        <flink-verify.test>Wide*,Shared*,File*</flink-verify.test>
      </properties>
    </profile>
    <profile>
      <id>greedy</id>
      <properties>
        <flink-verify.test>Wide*,Greedy*</flink-verify.test>
      </properties>
    </profile>
    <profile>
      <id>endless</id>
      <properties>
        <flink-verify.test>Wide*,Endless*</flink-verify.test>
      </properties>
    </profile>
  </profiles>
</project>
