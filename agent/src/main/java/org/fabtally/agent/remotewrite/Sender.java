package org.fabtally.agent.remotewrite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.fabtally.agent.metrics.EndedSeries;
import org.fabtally.agent.metrics.Exposition;
import org.fabtally.agent.metrics.SeriesSet;
import org.fabtally.agent.metrics.Snapshot;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Shelf;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the history, a sweep at a time. The history is its only queue, so being far behind costs no memory, and
 * catching up is no other code than keeping up. One thread only.
 *
 * <p>No request holds samples of two sweeps. That keeps each series in order; and when a sweep is sent twice after a
 * crash, a receiver that refuses the old samples loses no new one with them.
 */
final class Sender {
    private static final Logger LOG = LoggerFactory.getLogger(Sender.class);
    private static final long LIVE_SPACING_MIN_MS = 1000;

    private final WriteSettings settings;
    private final History history;
    private final Shelf shelf;
    private final Exposition exposition;
    private final Delivery delivery;
    private final LongSupplier clockMs;
    private final Map<String, String> liveLabels;
    private final Batches batches;

    private volatile Cursor cursor;
    private @Nullable Snapshot previous;
    private SeriesSet previousLive = new SeriesSet();
    private long liveSentMs;
    private boolean isMaster;
    private boolean cursorUnstored;
    private boolean toldOfSelector;

    /** @param instance tells this agent's own health from that of another on the same fabric */
    Sender(
            WriteSettings settings,
            History history,
            Shelf shelf,
            Exposition exposition,
            Delivery delivery,
            LongSupplier clockMs,
            String instance) {
        this.settings = settings;
        this.history = history;
        this.shelf = shelf;
        this.exposition = exposition;
        this.delivery = delivery;
        this.clockMs = clockMs;
        liveLabels = new HashMap<>(settings.labels());
        liveLabels.putIfAbsent("instance", instance);
        batches = new Batches(settings.batchSamples(), delivery::send);
        cursor = startingPoint(Cursor.readFrom(shelf));
    }

    long doneMs() {
        return cursor.doneMs();
    }

    /** Sends some of what is due, and returns false if no sweep was. */
    boolean advance() {
        followRole();
        List<SweepInfo> due = isMaster ? DueSweeps.after(cursor.doneMs(), settings.stepMs(), history) : List.of();
        for (SweepInfo sweep : due) {
            if (exposition.isStandby()) {
                return false;
            }
            send(sweep);
        }
        // Only once caught up: a sample of now would make Prometheus refuse those more than an hour older.
        if (due.size() <= 1
                || DueSweeps.after(cursor.doneMs(), settings.stepMs(), history).size() <= 1) {
            sendLiveIfDue();
        }
        return !due.isEmpty();
    }

    /** A standby's shelf is a copy of the master's, so a new master carries on where the old one stopped. */
    private void followRole() {
        boolean wasMaster = isMaster;
        isMaster = !exposition.isStandby();
        if (wasMaster && isMaster) {
            return;
        }
        previous = null;
        Optional<Cursor> stored = Cursor.readFrom(shelf);
        if (stored.isPresent()) {
            cursor = startingPoint(stored);
        }
        if (!stored.equals(Optional.of(cursor))) {
            // At once, so that a receiver that is down from the very start misses nothing either.
            storeCursor();
        }
    }

    private Cursor startingPoint(Optional<Cursor> stored) {
        long nowMs = clockMs.getAsLong();
        long newestMs = history.extent().map(TimeRange::toMs).orElse(0L);
        if (stored.isPresent()
                && (settings.from().isEmpty() || stored.get().from().equals(settings.from()))) {
            // A history that has been retimed ends before its cursor.
            return new Cursor(Math.min(stored.get().doneMs(), newestMs), settings.from());
        }
        return new Cursor(
                settings.fromMs(nowMs).map(fromMs -> Math.max(0, fromMs - 1)).orElse(newestMs), settings.from());
    }

    private void send(SweepInfo sweep) {
        Snapshot before = previous != null ? previous : lastSent();
        Snapshot snapshot = snapshotOf(sweep, before);
        batches.begin(sweep.timeMs(), settings.labels());
        if (before != null) {
            // First, so that a join never finds a renamed node under both names.
            EndedSeries.between(before, snapshot, batches::addStaleMarker);
            deliver();
        }
        snapshot.writeTo(batches);
        deliver();
        previous = snapshot.withoutValues();
        cursor = new Cursor(sweep.timeMs(), cursor.from());
        storeCursor();
    }

    /** After a restart, so that what ended meanwhile is marked stale. */
    private @Nullable Snapshot lastSent() {
        List<SweepInfo> found = new ArrayList<>();
        history.sweeps(new TimeRange(cursor.doneMs(), cursor.doneMs()), found::add);
        return found.isEmpty() ? null : snapshotOf(found.get(0), null).withoutValues();
    }

    private Snapshot snapshotOf(SweepInfo sweep, @Nullable Snapshot before) {
        Topology topology = before != null
                        && history.topologyChanges(new TimeRange(before.timeMs(), sweep.timeMs()))
                                .isEmpty()
                ? before.topology()
                : history.topologyAt(sweep.timeMs());
        return Snapshot.stored(history, sweep, topology, exposition.filter(), exposition.ticks(), unmatched -> {
            if (!toldOfSelector) {
                toldOfSelector = true;
                LOG.warn("Remote write leaves out a selector of metrics.select. {}", unmatched.getMessage());
            }
        });
    }

    private void sendLiveIfDue() {
        long nowMs = clockMs.getAsLong();
        long spacingMs = Math.max(LIVE_SPACING_MIN_MS, settings.stepMs());
        if (nowMs / spacingMs <= liveSentMs / spacingMs) {
            return;
        }
        SeriesSet live = new SeriesSet();
        exposition.writeLive(live);
        liveSentMs = nowMs;
        batches.begin(nowMs, liveLabels);
        previousLive.eachMissingFrom(live, batches::addStaleMarker);
        live.writeTo(batches);
        deliver();
        previousLive = live;
    }

    private void deliver() {
        batches.flush();
        delivery.finish();
    }

    private void storeCursor() {
        if (exposition.isStandby()) {
            return;
        }
        try {
            cursor.writeTo(shelf);
            cursorUnstored = false;
        } catch (FabtallyException e) {
            if (!cursorUnstored) {
                LOG.warn("Remote write carries on, but would repeat itself after a restart. {}", e.getMessage());
            }
            cursorUnstored = true;
        }
    }
}
