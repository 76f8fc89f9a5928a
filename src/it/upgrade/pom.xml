<?xml version="1.0" encoding="UTF-8"?>
<!-- Baselines stored by one edition of a job, and restored by the next. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>it</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent/pom.xml</relativePath>
  </parent>
  <artifactId>upgrade</artifactId>

  <build>
    <directory>target/${edition}</directory>
    <sourceDirectory>src/${edition}/java</sourceDirectory>
  </build>
</project>
