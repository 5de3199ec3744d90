<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>millrace</groupId>
  <artifactId>millrace-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>Millrace's Java half. The launcher packs these modules and the native library into one jar.</description>

  <modules>
    <module>runtime</module>
    <module>planner</module>
    <module>connectors/formats</module>
    <module>connectors/columnar</module>
    <module>connectors/files</module>
    <module>connectors/kafka</module>
    <module>connectors/iceberg</module>
    <module>connectors/paimon</module>
    <module>connectors/fluss</module>
    <module>connectors/delta</module>
    <module>broker</module>
    <module>cli</module>
    <module>lab</module>
    <module>../tests</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2020-01-01T00:00:00Z</project.build.outputTimestamp>
    <!-- With "release", javac's warning about sun.misc.Unsafe cannot be turned off. So the
         launcher's lint command checks the use of Java 11's API in a compilation of its own. -->
    <maven.compiler.source>11</maven.compiler.source>
    <maven.compiler.target>11</maven.compiler.target>
    <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
    <flink.version>2.2.1</flink.version>
    <!-- Of Flink's bundle for Confluent Avro, which only tests use. -->
    <flink.bundle.version>2.2.0</flink.bundle.version>
    <kafka.connector.version>5.0.0-2.2</kafka.connector.version>
    <kafka.version>4.2.0</kafka.version>
    <hadoop.version>3.5.0</hadoop.version>
    <iceberg.version>1.11.0</iceberg.version>
    <paimon.version>2.1.0</paimon.version>
    <fluss.version>0.9.1-incubating</fluss.version>
    <delta.version>4.4.1</delta.version>
    <!-- The version that flink-protobuf depends on. -->
    <protobuf.version>4.32.1</protobuf.version>
    <junit.version>5.11.4</junit.version>
    <assertj.version>3.27.3</assertj.version>
    <!-- What tests run against; the launcher provides them. -->
    <millrace.jar>${maven.multiModuleProjectDirectory}/build/millrace.jar</millrace.jar>
    <flink.home>${maven.multiModuleProjectDirectory}/build/flink</flink.home>
    <kafka.home>${maven.multiModuleProjectDirectory}/build/kafka</kafka.home>
    <lake.home>${maven.multiModuleProjectDirectory}/build/lake</lake.home>
    <!-- A test that is tagged "named" runs only when a command names its class. -->
    <excludedGroups>long,named</excludedGroups>
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
  </properties>

  <dependencyManagement>
    <dependencies>
      <!-- See the profile "confluent" in broker/jars/pom.xml. -->
      <dependency>
        <groupId>org.apache.flink</groupId>
        <artifactId>flink-avro-confluent-registry</artifactId>
        <version>${flink.version}</version>
        <exclusions>
          <exclusion>
            <groupId>io.confluent</groupId>
            <artifactId>*</artifactId>
          </exclusion>
        </exclusions>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-streaming-java</artifactId>
      <version>${flink.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-runtime</artifactId>
      <version>${flink.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-table-api-java-bridge</artifactId>
      <version>${flink.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>${junit.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>${assertj.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>io.github.ascopes</groupId>
          <artifactId>protobuf-maven-plugin</artifactId>
          <version>3.10.3</version>
          <configuration>
            <protocVersion>${protobuf.version}</protocVersion>
            <!-- Else it searches every dependency for files to import. -->
            <ignoreProjectDependencies>true</ignoreProjectDependencies>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <showWarnings>true</showWarnings>
          <proc>none</proc>
          <!-- Within Maven, javac ignores -XDignore.symbol.file. -->
          <fork>true</fork>
          <compilerArgs>
            <arg>-Xlint:all,-serial,-processing,-classfile,-path,-options,-try</arg>
            <arg>-XDignore.symbol.file</arg>
            <arg>-J-XX:TieredStopAtLevel=1</arg>
            <arg>-J-XX:+UseSerialGC</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.2</version>
        <configuration>
          <systemPropertyVariables>
            <millrace.jar>${millrace.jar}</millrace.jar>
            <flink.home>${flink.home}</flink.home>
            <kafka.home>${kafka.home}</kafka.home>
            <lake.home>${lake.home}</lake.home>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.4.2</version>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>2.44.3</version>
        <configuration>
          <java>
            <googleJavaFormat>
              <version>1.24.0</version>
              <style>AOSP</style>
            </googleJavaFormat>
            <removeUnusedImports/>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
