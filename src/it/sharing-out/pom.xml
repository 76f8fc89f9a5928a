<?xml version="1.0" encoding="UTF-8"?>
<!-- Tests chosen by pattern and tag, and shared among forks, threads and shards. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>it</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent/pom.xml</relativePath>
  </parent>
  <artifactId>sharing-out</artifactId>
  <properties>
    <flink-verify.depth>quick</flink-verify.depth>
  </properties>
  <build>
    <plugins>
      <plugin>
        <groupId>io.github.flinkverify</groupId>
        <artifactId>flink-verify-maven-plugin</artifactId>
        <configuration>
          <excludes>
            <exclude>**/Meeting*.java</exclude>
          </excludes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
