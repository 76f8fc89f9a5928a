<?xml version="1.0" encoding="UTF-8"?>
<!-- What every project here shares: a user's pom as the README gives it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>it</groupId>
  <artifactId>parent</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <flink.version>2.3.0</flink.version>
    <junit.version>5.14.5</junit.version>
    <flink-verify.version>@project.version@</flink-verify.version>
    <!-- Each project runs too seldom to repay an archive, so only those that test it write one. -->
    <flink-verify.classArchive>false</flink-verify.classArchive>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>${junit.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.7.0</version>
        <configuration>
          <excludedGroups>flink-verify</excludedGroups>
        </configuration>
      </plugin>
      <plugin>
        <groupId>io.github.flinkverify</groupId>
        <artifactId>flink-verify-maven-plugin</artifactId>
        <version>${flink-verify.version}</version>
        <executions>
          <execution>
            <goals>
              <goal>test</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- A project that must have no Flink passes -DnoFlink. -->
    <profile>
      <id>flink</id>
      <activation>
        <property>
          <name>!noFlink</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.apache.flink</groupId>
          <artifactId>flink-streaming-java</artifactId>
          <version>${flink.version}</version>
          <scope>provided</scope>
        </dependency>
        <dependency>
          <groupId>org.apache.flink</groupId>
          <artifactId>flink-test-utils</artifactId>
          <version>${flink.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>io.github.flinkverify</groupId>
          <artifactId>flink-verify-datastream</artifactId>
          <version>${flink-verify.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
