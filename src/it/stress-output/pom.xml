<?xml version="1.0" encoding="UTF-8"?>
<!-- A gigabyte of output fills neither the console, a small heap nor the disk. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>it</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent/pom.xml</relativePath>
  </parent>
  <artifactId>stress-output</artifactId>
  <properties>
    <flink-verify.depth>quick</flink-verify.depth>
  </properties>
</project>
