<configuration>
  <appender name="errors" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder><pattern>%level %logger{0}: %msg%n</pattern></encoder>
  </appender>
  <!-- The tests cause warnings on purpose. -->
  <root level="${fabtally.log:-ERROR}"><appender-ref ref="errors"/></root>
</configuration>
