package org.fabtally.storage.query;

import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.fabtally.model.Event;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.archive.Archive;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.window.DamageListener;
import org.fabtally.storage.window.Lineage;
import org.fabtally.storage.window.Span;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where the writing threads publish the contents, and queries take them from. Its lock is never held over I/O. */
public final class Holdings implements DamageListener {
    private static final Logger LOG = LoggerFactory.getLogger(Holdings.class);
    private static final int DAMAGE_REPORTS_MAX = 1000;

    private final Archive archive;
    private final InstantSource clock;
    private final Set<View> views = new HashSet<>();
    private final Set<List<Long>> damaged = ConcurrentHashMap.newKeySet();
    private volatile Contents contents;
    private volatile Lineage lineage;
    private volatile int rewinds;
    private volatile Runnable forgetting = () -> {};
    private long updates;

    public Holdings(Archive archive, Contents contents, InstantSource clock) {
        this.archive = archive;
        this.contents = contents;
        this.clock = clock;
        lineage = archive.catalogue().lineage();
    }

    public Archive archive() {
        return archive;
    }

    public Contents contents() {
        return contents;
    }

    public synchronized void update(UnaryOperator<Contents> change) {
        contents = change.apply(contents);
        updates++;
        notifyAll();
    }

    public synchronized long updates() {
        return updates;
    }

    /** Returns false if there has been none beyond so many by the deadline. */
    public synchronized boolean awaitUpdate(long seen, long deadlineNanos) throws InterruptedException {
        while (updates == seen && deadlineNanos - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
        }
        return deadlineNanos - System.nanoTime() > 0;
    }

    public Lineage lineage() {
        return lineage;
    }

    /** Call once the catalogue has it. */
    public void adopt(Lineage stored) {
        lineage = stored;
        update(same -> same);
    }

    /** Sweeps are being replaced by others, so that the queries under way may read a mixture. */
    public synchronized void rewind() {
        rewinds++;
        damaged.clear();
    }

    /** Call when part of the past has been replaced. */
    public void forgetWhatWasRead() {
        forgetting.run();
    }

    /** For the one reader that remembers things between queries. */
    void forgetWith(Runnable how) {
        forgetting = how;
    }

    int rewinds() {
        return rewinds;
    }

    /** The windows in it keep their files until it is closed. */
    public synchronized View view() {
        View view = new View(this, contents);
        views.add(view);
        return view;
    }

    synchronized void release(View view) {
        views.remove(view);
    }

    /** The end of the oldest window of a tier that some query may yet read. */
    public synchronized long oldestInUse(Tier tier) {
        return views.stream().mapToLong(view -> view.oldestNeeded(tier)).min().orElse(Long.MAX_VALUE);
    }

    /** Logs a warning, and shows it as an event that the next recording stores. */
    public void announce(Event.Kind kind, String text) {
        LOG.warn("{}", text);
        update(now -> {
            List<Event> waiting = new ArrayList<>(now.waiting());
            waiting.add(Event.general(Math.max(clock.millis(), now.lastSweepMs()), kind, text));
            return now.withWaiting(waiting);
        });
    }

    boolean isKnownDamaged(Span span) {
        return !damaged.isEmpty() && damaged.contains(keyOf(span));
    }

    private static List<Long> keyOf(Span span) {
        return List.of(span.startMs(), span.resolutionMs());
    }

    @Override
    public void found(Span span, DamageException cause) {
        if (damaged.size() < DAMAGE_REPORTS_MAX && damaged.add(keyOf(span))) {
            announce(
                    Event.Kind.DAMAGE_FOUND,
                    "Readings from %s to %s in the %s tier are damaged and show as a gap (%s). Run 'fabtally verify', and check the disk."
                            .formatted(
                                    Instant.ofEpochMilli(span.firstMs()),
                                    Instant.ofEpochMilli(span.lastMs()),
                                    span.tier().label(),
                                    cause.getMessage()));
        }
    }
}
