package org.fabtally.storage.query;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.archive.Archive;
import org.fabtally.storage.archive.Index;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.codec.Wanted;
import org.fabtally.storage.journal.JournalWindow;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.window.DamageListener;
import org.fabtally.storage.window.Firsts;
import org.fabtally.storage.window.Span;
import org.fabtally.storage.window.Window;
import org.jspecify.annotations.Nullable;

/** One query's unchanging picture of the store. One thread only. */
public final class View implements AutoCloseable, DamageListener {
    private final Holdings holdings;
    private final Archive archive;
    private final Contents contents;
    private final int rewinds;
    private @Nullable List<Window> journal;
    private int vl = Wanted.WHOLE_PORT;
    private volatile long doneBeforeMs = Long.MIN_VALUE;

    View(Holdings holdings, Contents contents) {
        this.holdings = holdings;
        this.archive = holdings.archive();
        this.contents = contents;
        rewinds = holdings.rewinds();
    }

    public Contents contents() {
        return contents;
    }

    /** Turns it to the counters of one virtual lane, before anything is read. */
    View ofVl(int chosen) {
        vl = chosen;
        return this;
    }

    int vl() {
        return vl;
    }

    /** The windows that are still in the journal, oldest first. */
    public List<Window> journal() {
        if (journal == null) {
            List<Window> windows = new ArrayList<>();
            for (Logged logged : contents.journal()) {
                if (!logged.rows().isEmpty()) {
                    windows.add(new JournalWindow(logged, archive::window));
                }
            }
            journal = windows;
        }
        return journal;
    }

    public Window window(Span span) {
        return archive.window(span);
    }

    /** As {@link Index#cover}, with the journal. */
    public List<Window> cover(long afterMs, long upToMs, Predicate<Span> suffices) {
        List<Window> windows = new ArrayList<>();
        contents.index().cover(afterMs, upToMs, suffices).forEach(span -> windows.add(archive.window(span)));
        for (Window window : journal()) {
            if (window.span().lastMs() > afterMs && window.span().startMs() < upToMs) {
                windows.add(window);
            }
        }
        return windows;
    }

    /** The oldest window, at any resolution. */
    @Nullable
    Span oldest() {
        Span oldest = journal().isEmpty() ? null : journal().get(0).span();
        for (Tier tier : Tier.ALL) {
            List<Span> spans = contents.index().spans(tier);
            if (!spans.isEmpty() && (oldest == null || spans.get(0).startMs() < oldest.startMs())) {
                oldest = spans.get(0);
            }
        }
        return oldest;
    }

    Firsts archivedFirsts(int group) {
        return archive.catalogue().firsts(group).ofVl(vl);
    }

    void addJournalledFirsts(Firsts firsts, int group, Row row) {
        for (Window window : journal()) {
            try {
                firsts.addFrom(window, group, row);
            } catch (DamageException e) {
                found(window.span(), e);
            }
        }
    }

    /** Lets retention have the windows that end before a time. */
    void doneBefore(long timeMs) {
        doneBeforeMs = timeMs;
    }

    long oldestNeeded(Tier tier) {
        List<Span> spans = contents.index().spans(tier);
        return Math.max(
                doneBeforeMs,
                spans.isEmpty()
                        ? contents.checkpoint().lastSweepMs() + 1
                        : spans.get(0).lastMs());
    }

    /** Whether retention has dropped a window since this view was taken. */
    public boolean hasExpired(Span span) {
        Contents now = holdings.contents();
        if (span.lastMs() > now.checkpoint().lastSweepMs()) {
            return false;
        }
        return Tier.ALL.stream()
                .map(tier -> now.index().ceiling(tier, span.lastMs()))
                .noneMatch(kept ->
                        kept != null && kept.startMs() == span.startMs() && kept.resolutionMs() == span.resolutionMs());
    }

    boolean isKnownDamaged(Span span) {
        return holdings.isKnownDamaged(span);
    }

    @Override
    public void found(Span span, DamageException cause) {
        requireNoRewind();
        if (hasExpired(span)) {
            throw new FabtallyException("The readings from " + Instant.ofEpochMilli(span.firstMs())
                    + " were dropped for lack of space while they were being read. Ask again, to get what remains.");
        }
        holdings.found(span, cause);
    }

    @Override
    public void close() {
        holdings.release(this);
        requireNoRewind();
    }

    private void requireNoRewind() {
        if (rewinds != holdings.rewinds()) {
            throw new FabtallyException(
                    "This standby replaced its newest readings with the master's while they were being read. Ask again.");
        }
    }
}
