<?xml version="1.0" encoding="UTF-8"?>
<!--
  An example for the setting log.config. Without such a file the agent logs to standard error, at log.level.

  Each appender here is put behind a queue by fabtally, so a slow disk or syslog never delays a sweep, and %msg
  and %ex show control characters as escapes. The format is Logback's: https://logback.qos.ch/manual/configuration.html
-->
<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %msg%n%ex</pattern>
    </encoder>
  </appender>

  <!-- A file per day, packed, for a month. To use it, remove the comment marks here and at its appender-ref below.
  <appender name="file" class="ch.qos.logback.core.rolling.RollingFileAppender">
    <file>/var/log/fabtally/fabtally.log</file>
    <rollingPolicy class="ch.qos.logback.core.rolling.TimeBasedRollingPolicy">
      <fileNamePattern>/var/log/fabtally/fabtally.%d.log.gz</fileNamePattern>
      <maxHistory>31</maxHistory>
      <totalSizeCap>1GB</totalSizeCap>
    </rollingPolicy>
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %logger{0}: %msg%n%ex</pattern>
    </encoder>
  </appender>
  -->

  <!-- Syslog, over UDP.
  <appender name="syslog" class="ch.qos.logback.classic.net.SyslogAppender">
    <syslogHost>localhost</syslogHost>
    <port>514</port>
    <facility>DAEMON</facility>
    <suffixPattern>fabtally: %msg</suffixPattern>
    <throwableExcluded>true</throwableExcluded>
  </appender>
  -->

  <!-- Levels by package: error, warn, info, debug or trace. -->
  <logger name="org.fabtally" level="info"/>
  <logger name="org.fabtally.agent.collect" level="info"/>
  <logger name="org.fabtally.transport" level="info"/>
  <logger name="org.fabtally.storage" level="info"/>
  <logger name="net.openhft" level="error"/>

  <root level="warn">
    <appender-ref ref="stderr"/>
    <!-- <appender-ref ref="file"/> -->
    <!-- <appender-ref ref="syslog"/> -->
  </root>
</configuration>
