<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of a Spark cluster and of Beam's job server for it, which spark.sh fetches. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>seer</groupId>
  <artifactId>spark-cluster</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <!-- Without this, Beam would bring that of an older Spark. -->
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-common-utils_2.12</artifactId>
      <version>3.5.10</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-streaming_2.12</artifactId>
      <version>3.5.10</version>
    </dependency>
    <dependency>
      <groupId>org.apache.beam</groupId>
      <artifactId>beam-runners-spark-3</artifactId>
      <version>2.77.0</version>
    </dependency>
  </dependencies>
</project>
