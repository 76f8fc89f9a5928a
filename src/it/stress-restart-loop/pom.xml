<?xml version="1.0" encoding="UTF-8"?>
<!-- A job that restarts for ever fails with its exception, and the next test still runs. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>it</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent/pom.xml</relativePath>
  </parent>
  <artifactId>stress-restart-loop</artifactId>
  <properties>
    <flink-verify.depth>quick</flink-verify.depth>
  </properties>
</project>
