package org.fabtally.agent.http;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.netty.buffer.ByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Has Netty track every buffer during a class's tests, and fails if one was dropped without being released. */
final class NoLeakedBuffers extends AppenderBase<ILoggingEvent> implements BeforeAllCallback, AfterAllCallback {
    private static final String ON_PURPOSE = "leaked on purpose ";

    private final Logger log = (Logger) LoggerFactory.getLogger(ResourceLeakDetector.class);
    private final List<String> reports = new CopyOnWriteArrayList<>();
    private final ResourceLeakDetector.Level usualLevel = ResourceLeakDetector.getLevel();

    @Override
    public void beforeAll(ExtensionContext context) {
        start();
        log.addAppender(this);
        log.setAdditive(false);
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.PARANOID);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        try {
            // The second is found by a later collection than any leak of the tests.
            leakOneAndAwaitItsReport();
            leakOneAndAwaitItsReport();
        } finally {
            ResourceLeakDetector.setLevel(usualLevel);
            log.setAdditive(true);
            log.detachAppender(this);
        }
        assertThat(reports).allMatch(report -> report.contains(ON_PURPOSE));
    }

    @Override
    protected void append(ILoggingEvent event) {
        reports.add(event.getFormattedMessage());
    }

    /** Netty reports a collected buffer when it next hands one out. */
    private void leakOneAndAwaitItsReport() {
        String mark = ON_PURPOSE + UUID.randomUUID();
        ByteBufAllocator.DEFAULT.directBuffer(1).touch(mark);
        long endNanos = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (reports.stream().noneMatch(report -> report.contains(mark))) {
            assertThat(endNanos - System.nanoTime())
                    .as("time left for the detector")
                    .isPositive();
            System.gc();
            ByteBufAllocator.DEFAULT.directBuffer(1).release();
        }
    }
}
