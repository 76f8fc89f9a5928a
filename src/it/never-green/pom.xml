<?xml version="1.0" encoding="UTF-8"?>
<!-- What would check nothing fails the build, and leaves no earlier report standing. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>it</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent/pom.xml</relativePath>
  </parent>
  <artifactId>never-green</artifactId>
  <properties>
    <flink-verify.depth>quick</flink-verify.depth>
  </properties>
</project>
