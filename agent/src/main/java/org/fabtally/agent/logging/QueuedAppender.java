package org.fabtally.agent.logging;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import java.util.concurrent.atomic.LongAdder;

/** Hands lines to another appender's own thread. When that falls behind, lines are dropped and counted. */
final class QueuedAppender extends AsyncAppender {
    static final int MOST_QUEUED = 8192;

    private static final int FLUSH_AT_STOP_MS = 3000;

    private final LongAdder dropped;

    QueuedAppender(Appender<ILoggingEvent> target, LongAdder dropped) {
        this.dropped = dropped;
        setContext(target.getContext());
        setName("queued-" + target.getName());
        setQueueSize(MOST_QUEUED);
        setDiscardingThreshold(0);
        setNeverBlock(true);
        setMaxFlushTime(FLUSH_AT_STOP_MS);
        addAppender(target);
        start();
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (getRemainingCapacity() == 0) {
            dropped.increment();
        } else {
            super.append(event);
        }
    }
}
