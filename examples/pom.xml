<?xml version="1.0" encoding="UTF-8"?>
<!-- Only a list: each example stands alone, as a user's project would. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId>
  <artifactId>examples</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>datastream</module>
    <module>adopt</module>
    <module>kafka</module>
    <module>databases</module>
    <module>sql</module>
    <module>spark</module>
  </modules>
</project>
