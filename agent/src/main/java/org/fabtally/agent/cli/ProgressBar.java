package org.fabtally.agent.cli;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.text.Durations;

/** One line on standard error, drawn only on a terminal and only for work that lasts. One thread only. */
final class ProgressBar implements AutoCloseable {
    private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int CELLS = 24;

    private final Terminal terminal;
    private final String verb;
    private final LongSupplier nanos;
    private final long startNanos;
    private long dueNanos;
    private boolean drawn;

    ProgressBar(Terminal terminal, String verb, LongSupplier nanos) {
        this.terminal = terminal;
        this.verb = verb;
        this.nanos = nanos;
        startNanos = nanos.getAsLong();
        dueNanos = startNanos + QUIET_NANOS;
    }

    /** @param total zero when it is not known */
    void show(long done, long total, long bytes) {
        long nowNanos = nanos.getAsLong();
        if (!terminal.interactive() || nowNanos - dueNanos < 0) {
            return;
        }
        dueNanos = nowNanos + REDRAW_NANOS;
        String size = Units.scaled((double) bytes, "B");
        String line = verb + " " + size;
        if (total > 0 && done > 0) {
            double share = Math.min(1, (double) done / total);
            int full = (int) (share * CELLS);
            long secondsLeft = (long) Math.ceil((nowNanos - startNanos) / 1e9 * (1 - share) / share);
            line = "%s [%s%s] %3d%%  %s, %s left"
                    .formatted(
                            verb,
                            "#".repeat(full),
                            ".".repeat(CELLS - full),
                            (int) (share * 100),
                            size,
                            Durations.format(TimeUnit.SECONDS.toMillis(secondsLeft)));
        }
        // A line that wraps could not be drawn over.
        draw(line.substring(0, Math.min(line.length(), terminal.width() - 1)));
        drawn = true;
    }

    /** Prints a message where the bar was. */
    void say(String message) {
        close();
        terminal.say(message);
    }

    @Override
    public void close() {
        if (drawn) {
            draw("");
            drawn = false;
        }
    }

    private void draw(String line) {
        terminal.err().print("\r" + line + "\033[K");
        terminal.err().flush();
    }
}
