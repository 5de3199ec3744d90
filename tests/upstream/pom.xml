<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>millrace</groupId>
    <artifactId>millrace-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../java/pom.xml</relativePath>
  </parent>

  <artifactId>millrace-upstream-tests</artifactId>
  <packaging>pom</packaging>
  <description>Not a module. Each folder here runs a project's published tests, unchanged.</description>

  <properties>
    <!-- Some of Flink's helpers for tests are not published for its latest patch release. -->
    <flink.helpers.version>2.2.0</flink.helpers.version>
    <!-- What a suite adds to the options of its JVM. -->
    <suite.options></suite.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-test-utils</artifactId>
      <version>${flink.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-planner_2.12</artifactId>
      <version>${flink.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-connector-files</artifactId>
      <version>${flink.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-cep</artifactId>
      <version>${flink.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-core</artifactId>
      <version>${flink.version}</version>
      <classifier>tests</classifier>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration combine.self="override">
          <workingDirectory>${project.build.directory}</workingDirectory>
          <additionalClasspathElements>
            <additionalClasspathElement>${millrace.jar}</additionalClasspathElement>
          </additionalClasspathElements>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <argLine>
            -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m -Xmx2g
            -Duser.timezone=UTC -Dfile.encoding=UTF-8
            -Djunit.platform.reflection.search.useLegacySemantics=true
            -Dmillrace.skip-unprofitable=false
            -Dmillrace.report.file=${project.build.directory}/plans.tsv
            --add-opens=java.base/java.lang=ALL-UNNAMED
            --add-opens=java.base/java.net=ALL-UNNAMED
            --add-opens=java.base/java.nio=ALL-UNNAMED
            --add-opens=java.base/java.time=ALL-UNNAMED
            --add-opens=java.base/java.util=ALL-UNNAMED
            --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED
            ${suite.options}
          </argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
