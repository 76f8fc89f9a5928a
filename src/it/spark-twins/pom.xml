<?xml version="1.0" encoding="UTF-8"?>
<!-- Faulty Spark queries and their sound twins, on both versions of Spark and with no Flink. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>it</groupId>
    <artifactId>parent</artifactId>
    <version>1</version>
    <relativePath>../parent/pom.xml</relativePath>
  </parent>
  <artifactId>spark-twins</artifactId>

  <properties>
    <!-- It is also built with Spark 3.5. -->
    <maven.compiler.release>17</maven.compiler.release>
    <spark.version>3.5.10</spark.version>
    <scala.binary.version>2.12</scala.binary.version>
  </properties>

  <!-- Spark 3.5's own Hadoop does not start on Java 25. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.apache.hadoop</groupId>
        <artifactId>hadoop-client-api</artifactId>
        <version>3.5.0</version>
      </dependency>
      <dependency>
        <groupId>org.apache.hadoop</groupId>
        <artifactId>hadoop-client-runtime</artifactId>
        <version>3.5.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${scala.binary.version}</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.github.flinkverify</groupId>
      <artifactId>flink-verify-spark</artifactId>
      <version>${flink-verify.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <directory>target/${spark.version}</directory>
    <plugins>
      <plugin>
        <groupId>io.github.flinkverify</groupId>
        <artifactId>flink-verify-maven-plugin</artifactId>
        <configuration>
          <sparkOptions>
            <spark.sql.session.timeZone>Asia/Tokyo</spark.sql.session.timeZone>
          </sparkOptions>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
