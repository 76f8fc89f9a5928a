<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.flinkverify</groupId>
    <artifactId>flink-verify</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>flink-verify-table</artifactId>
  <name>flink-verify Table</name>
  <description>Flink SQL and Table API jobs: what their operators drop and keep, and scripts of them.</description>

  <properties>
    <maven.compiler.release>${test-jvm.release}</maven.compiler.release>
    <flink-table.version>1.20.3</flink-table.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.flinkverify</groupId>
      <artifactId>flink-verify-datastream</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-streaming-java</artifactId>
      <version>${flink.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-api-java-bridge</artifactId>
      <version>${flink-table.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-runtime</artifactId>
      <version>${flink-table.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
