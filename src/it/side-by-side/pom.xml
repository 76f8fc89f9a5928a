<?xml version="1.0" encoding="UTF-8"?>
<!-- Classes run one at a time, unless a number says how many may run at once. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>it</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent/pom.xml</relativePath>
  </parent>
  <artifactId>side-by-side</artifactId>
</project>
