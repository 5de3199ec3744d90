<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>millrace</groupId>
    <artifactId>millrace-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>millrace-kafka-jars</artifactId>
  <description>Not a module: the launcher fills a folder with each profile's jars.</description>

  <profiles>
    <profile>
      <id>broker</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.kafka</groupId>
          <artifactId>kafka_2.13</artifactId>
          <version>${kafka.version}</version>
        </dependency>
        <dependency>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-simple</artifactId>
          <version>1.7.36</version>
        </dependency>
      </dependencies>
    </profile>

    <!-- Flink's connector and formats, and the libraries that they need. -->
    <profile>
      <id>plain</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.flink</groupId>
          <artifactId>flink-connector-kafka</artifactId>
          <version>${kafka.connector.version}</version>
        </dependency>
        <dependency>
          <groupId>org.apache.flink</groupId>
          <artifactId>flink-avro-confluent-registry</artifactId>
        </dependency>
        <dependency>
          <groupId>org.apache.flink</groupId>
          <artifactId>flink-protobuf</artifactId>
          <version>${flink.version}</version>
        </dependency>
      </dependencies>
    </profile>

    <!-- Flink's bundles for SQL, which hold their libraries under other names. -->
    <profile>
      <id>shaded</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.flink</groupId>
          <artifactId>flink-sql-connector-kafka</artifactId>
          <version>${kafka.connector.version}</version>
        </dependency>
        <dependency>
          <groupId>org.apache.flink</groupId>
          <artifactId>flink-sql-avro-confluent-registry</artifactId>
          <version>${flink.bundle.version}</version>
        </dependency>
      </dependencies>
    </profile>

    <!-- Confluent publishes its client only in a repository of its own. Flink's bundle holds that
         client, so this takes it out and gives its classes their own names back. -->
    <profile>
      <id>confluent</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.flink</groupId>
          <artifactId>flink-sql-avro-confluent-registry</artifactId>
          <version>${flink.bundle.version}</version>
        </dependency>
        <dependency>
          <groupId>com.google.guava</groupId>
          <artifactId>guava</artifactId>
          <version>32.0.1-jre</version>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-shade-plugin</artifactId>
            <version>3.6.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>shade</goal>
                </goals>
              </execution>
            </executions>
            <configuration>
              <outputFile>${outputDirectory}/confluent-client.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>org.apache.flink:*</include>
                  <include>com.google.guava:*</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>org.apache.flink:*</artifact>
                  <includes>
                    <include>org/apache/flink/avro/registry/confluent/shaded/**</include>
                    <include>META-INF/services/*.confluent.shaded.*</include>
                  </includes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>org.apache.flink.avro.registry.confluent.shaded.io.</pattern>
                  <shadedPattern>io.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.flink.avro.shaded.org.</pattern>
                  <shadedPattern>org.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.apache.flink.avro.shaded.com.</pattern>
                  <shadedPattern>com.</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
              </transformers>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
