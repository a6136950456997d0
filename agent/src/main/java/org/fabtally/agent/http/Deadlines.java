package org.fabtally.agent.http;

import io.netty.channel.Channel;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Keeps a silent client from holding a connection for ever. */
final class Deadlines {
    private Deadlines() {}

    /** Closes the channel later, unless the result is cancelled. */
    static Future<?> close(Channel channel, Duration after) {
        Runnable close = () -> {
            var unused = channel.close();
        };
        Future<?> deadline = channel.eventLoop().schedule(close, after.toMillis(), TimeUnit.MILLISECONDS);
        var unused = channel.closeFuture().addListener(closed -> deadline.cancel(false));
        return deadline;
    }
}
