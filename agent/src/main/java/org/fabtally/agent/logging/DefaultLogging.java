package org.fabtally.agent.logging;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.pattern.MessageConverter;
import ch.qos.logback.classic.pattern.ThrowableProxyConverter;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import org.fabtally.model.text.Printable;

/** What Logback does until an agent sets it up: warnings, on standard error. Its own default is standard output. */
public final class DefaultLogging extends ContextAwareBase implements Configurator {
    private static final String PATTERN = "%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %msg%n%ex";

    @Override
    public ExecutionStatus configure(LoggerContext loggers) {
        // Replacing the built-in words covers a site's own patterns too.
        for (String word : List.of("m", "msg", "message")) {
            PatternLayout.DEFAULT_CONVERTER_SUPPLIER_MAP.put(word, PrintableMessage::new);
        }
        for (String word : List.of("ex", "exception", "throwable")) {
            PatternLayout.DEFAULT_CONVERTER_SUPPLIER_MAP.put(word, PrintableTrace::new);
        }
        toStandardError(loggers);
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    static void toStandardError(LoggerContext loggers) {
        PatternLayoutEncoder encoder = new PatternLayoutEncoder();
        encoder.setContext(loggers);
        encoder.setPattern(PATTERN);
        encoder.setCharset(StandardCharsets.UTF_8);
        encoder.start();
        ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
        console.setContext(loggers);
        console.setName("stderr");
        console.setTarget("System.err");
        console.setEncoder(encoder);
        console.start();
        Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
        root.setLevel(Level.WARN);
        root.addAppender(console);
        // Chronicle warns about matters that the store checks and words itself, such as free space.
        loggers.getLogger("net.openhft").setLevel(Level.ERROR);
    }

    private static final class PrintableMessage extends MessageConverter {
        @Override
        public String convert(ILoggingEvent event) {
            return Printable.of(String.valueOf(event.getFormattedMessage()));
        }
    }

    /** Indented, so that a line break in an exception's message cannot forge a log line. */
    private static final class PrintableTrace extends ThrowableProxyConverter {
        @Override
        public String convert(ILoggingEvent event) {
            return super.convert(event)
                    .lines()
                    .map(line -> "  " + Printable.of(line.replace("\t", "  ")) + "\n")
                    .collect(Collectors.joining());
        }
    }
}
