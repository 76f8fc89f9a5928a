<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>it</groupId>
    <artifactId>multi-module</artifactId>
    <version>1</version>
  </parent>
  <artifactId>shop</artifactId>
  <dependencies>
    <dependency>
      <groupId>it</groupId>
      <artifactId>model</artifactId>
      <version>1</version>
    </dependency>
  </dependencies>
  <build>
    <directory>${project.basedir}/target/déjà vu #1</directory>
  </build>
</project>
