<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.flinkverify</groupId>
    <artifactId>flink-verify</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>flink-verify-report</artifactId>
  <description>Writes and merges the reports, in Maven's process.</description>

  <dependencies>
    <dependency>
      <groupId>io.github.flinkverify</groupId>
      <artifactId>flink-verify-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.google.code.gson</groupId>
      <artifactId>gson</artifactId>
      <version>2.15.0</version>
    </dependency>
  </dependencies>
</project>
