package org.fabtally.agent.logging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LoggingTest {
    @TempDir
    Path folder;

    @Test
    void theShippedFileAndSyslogExamplesWorkAndKeepFabricTextOnOneLine() throws IOException {
        try (DatagramSocket syslog = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            String example = Files.readString(Path.of(System.getProperty("fabtally.checkout"), "config/logback.xml"))
                    .replaceAll("(?s)<!--[^<]*(<appender[ -].*?)-->", "$1")
                    .replace("<appender-ref ref=\"stderr\"/>", "")
                    .replace("/var/log/fabtally", folder.toString())
                    .replace(">localhost<", ">" + syslog.getLocalAddress().getHostAddress() + "<")
                    .replace(">514<", ">" + syslog.getLocalPort() + "<");
            Path file = Files.writeString(folder.resolve("logback.xml"), example);
            try (Logging logging = Logging.start(Optional.empty(), Optional.of(file))) {
                LoggerFactory.getLogger("org.fabtally.storage.Any").debug("too fine");
                LoggerFactory.getLogger("org.fabtally.storage.Any")
                        .info("node {}", "a\u001b[2J\nERROR forged", new IOException("b\u001b\nERROR too"));
                assertThat(logging.linesDropped()).isZero();
            }
            assertThat(Files.readString(folder.resolve("fabtally.log")))
                    .contains("node a\\x1b[2J\\x0aERROR forged")
                    .doesNotContain("too fine", "\u001b", "\nERROR");
            DatagramPacket packet = new DatagramPacket(new byte[4096], 4096);
            syslog.receive(packet);
            assertThat(new String(packet.getData(), StandardCharsets.UTF_8)).contains("fabtally: node a\\x1b[2J");
        }
    }

    @Test
    void aBrokenConfigurationIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("logback.xml"), "<configuration><root>");
        assertThatThrownBy(() -> Logging.start(Optional.empty(), Optional.of(file)))
                .hasMessageContaining(file + " does not work");
    }

    @Test
    void aStuckOutputCostsLinesAndNeverBlocks() {
        LoggerContext loggers = (LoggerContext) LoggerFactory.getILoggerFactory();
        CompletableFuture<Void> released = new CompletableFuture<>();
        LongAdder written = new LongAdder();
        LongAdder dropped = new LongAdder();
        AppenderBase<ILoggingEvent> stuck = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                released.join();
                written.increment();
            }
        };
        stuck.setContext(loggers);
        stuck.start();
        QueuedAppender queued = new QueuedAppender(stuck, dropped);
        int lines = 3 * QueuedAppender.MOST_QUEUED;
        for (int i = 0; i < lines; i++) {
            queued.doAppend(new LoggingEvent("", loggers.getLogger("any"), Level.WARN, "line", null, null));
        }
        released.complete(null);
        queued.setMaxFlushTime(0);
        queued.stop();
        assertThat(dropped.sum()).isPositive().isEqualTo(lines - written.sum());
    }
}
