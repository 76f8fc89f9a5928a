<?xml version="1.0" encoding="UTF-8"?>
<!-- System.exit fails the test or the class that called it, and the others still run. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>it</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent/pom.xml</relativePath>
  </parent>
  <artifactId>stress-exit</artifactId>
  <properties>
    <flink-verify.depth>quick</flink-verify.depth>
  </properties>
</project>
