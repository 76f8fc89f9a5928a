<?xml version="1.0" encoding="UTF-8"?>
<!-- Code that ignores interruption meets its time limit, and the next tests still run. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>it</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent/pom.xml</relativePath>
  </parent>
  <artifactId>stress-ignored-interrupt</artifactId>
  <properties>
    <flink-verify.depth>quick</flink-verify.depth>
  </properties>
</project>
