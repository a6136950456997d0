<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.fabtally</groupId>
    <artifactId>fabtally</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>fabtally-emulator</artifactId>
  <description>A fabric that answers MAD bytes, with traffic and faults, in real or virtual time.</description>

  <dependencies>
    <dependency>
      <groupId>org.fabtally</groupId>
      <artifactId>fabtally-model</artifactId>
    </dependency>
    <dependency>
      <groupId>org.fabtally</groupId>
      <artifactId>fabtally-transport-native</artifactId>
    </dependency>
    <dependency>
      <groupId>org.tukaani</groupId>
      <artifactId>xz</artifactId>
    </dependency>
    <dependency>
      <groupId>org.fabtally</groupId>
      <artifactId>fabtally-peers</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
