package org.fabtally.storage.recording;

import java.io.IOException;
import java.time.InstantSource;
import org.fabtally.model.SweepInfo;
import org.fabtally.storage.query.Holdings;
import org.fabtally.storage.window.Lineage;
import org.jspecify.annotations.Nullable;

/**
 * Begins the lineage's terms: when this agent starts to record, and when it stops seeing its fabric though it goes on
 * running. The lineage must show such times, or another agent that did record them would drop its readings for this
 * one's lack of them.
 */
final class Terms {
    /** Anything shorter is not worth a term, which every standby must fetch a window for. */
    private static final long LAPSE_MS = 60_000;

    private static final int LAPSE_INTERVALS = 3;

    private final Holdings holdings;
    private final JournalEnd journal;
    private final InstantSource clock;

    /** Whether what is appended belongs to the newest term. Not so after opening, or after copying from another. */
    private boolean owned;

    private int mostPortsRead;
    private long lastSightMs;

    Terms(Holdings holdings, JournalEnd journal, InstantSource clock) {
        this.holdings = holdings;
        this.journal = journal;
        this.clock = clock;
    }

    /** Whether sweeps were missed for a while before this one. */
    static boolean endsLapse(SweepInfo sweep, long lastMs) {
        return sweep.timeMs() - lastMs > Math.max(LAPSE_MS, LAPSE_INTERVALS * sweep.intervalMs());
    }

    void disown() {
        owned = false;
    }

    /** Whether appending now would part this history from one that it follows. */
    boolean belongsToAnother() {
        return !owned && holdings.lineage().head() != 0;
    }

    /** Call before each entry that this agent records. */
    void beginIfDue(@Nullable SweepInfo sweep) throws IOException {
        Lineage lineage = holdings.lineage();
        long lastMs = holdings.contents().lastSweepMs();
        if (belongsToAnother()) {
            begin(lineage.next(lastMs, clock.millis()));
        } else if (lineage.head() != 0 && sweep != null) {
            breakBefore(sweep, lineage, lastMs);
        }
        if (sweep != null) {
            note(sweep);
        }
        owned = true;
    }

    void note(SweepInfo sweep) {
        mostPortsRead = Math.max(mostPortsRead, sweep.portsRead());
        if (sees(sweep)) {
            lastSightMs = sweep.timeMs();
        }
    }

    private boolean sees(SweepInfo sweep) {
        return 2L * sweep.portsRead() >= mostPortsRead;
    }

    /** Begins a term if this sweep ends a lapse, or begins or ends a blind time. */
    private void breakBefore(SweepInfo sweep, Lineage lineage, long lastMs) throws IOException {
        Lineage.Term term = lineage.newest();
        if (!sees(sweep) && sweep.timeMs() - lastSightMs > LAPSE_MS) {
            if (!term.isBlind()) {
                begin(lineage.next(lastMs, Lineage.Term.BLIND));
            }
        } else if (term.isBlind() || endsLapse(sweep, lastMs > term.afterMs() ? lastMs : term.beganMs())) {
            begin(lineage.next(lastMs, sweep.timeMs()));
        }
    }

    private void begin(Lineage next) throws IOException {
        holdings.archive().put(next);
        holdings.adopt(next);
        journal.raiseTerm();
    }
}
