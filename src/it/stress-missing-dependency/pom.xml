<?xml version="1.0" encoding="UTF-8"?>
<!-- Each missing dependency fails the build with the snippet to paste. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>it</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent/pom.xml</relativePath>
  </parent>
  <artifactId>stress-missing-dependency</artifactId>
  <profiles>
    <profile>
      <id>flink-only</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.flink</groupId>
          <artifactId>flink-streaming-java</artifactId>
          <version>${flink.version}</version>
          <scope>provided</scope>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>ours</id>
      <dependencies>
        <dependency>
          <groupId>io.github.flinkverify</groupId>
          <artifactId>flink-verify-datastream</artifactId>
          <version>${flink-verify.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
