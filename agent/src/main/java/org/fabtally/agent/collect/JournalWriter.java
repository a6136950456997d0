package org.fabtally.agent.collect;

import java.util.EnumSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.fabtally.agent.collect.clear.ClearOrder;
import org.fabtally.agent.collect.detail.DetailDesk;
import org.fabtally.agent.collect.request.Clock;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.agent.collect.request.Counts;
import org.fabtally.agent.collect.tally.Tally;
import org.fabtally.model.Event;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Recording;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The only stage that waits for the disk. It also logs the events, which keeps logging off the hot threads. */
final class JournalWriter implements Tally.Journal {
    /** Each waiting sweep holds its changed columns: about 20 MB on the largest subnet. */
    private static final int WAITING_MAX = 8;

    private static final Logger EVENTS = LoggerFactory.getLogger("org.fabtally.events");
    private static final Set<Event.Kind> WARNINGS = EnumSet.of(
            Event.Kind.NODE_NOT_SEEN,
            Event.Kind.NODE_SILENT,
            Event.Kind.DUPLICATE_GUID,
            Event.Kind.DUPLICATE_LID,
            Event.Kind.LINK_DOWN,
            Event.Kind.REDIRECTION_REFUSED,
            Event.Kind.COUNTERS_UNSUPPORTED,
            Event.Kind.COUNTER_SATURATED,
            Event.Kind.EVENTS_DROPPED);

    /** Hears how each sweep ended. */
    interface Listener {
        void onSettled(long sweepId, boolean stored, List<ClearOrder> clearOrders);
    }

    private record Entry(Recording recording, long startNanos, List<ClearOrder> clearOrders) {}

    private final Queue<Entry> waiting = new ConcurrentLinkedQueue<>();
    private final Recorder recorder;
    private final DetailDesk details;
    private final Clock clock;
    private final Counts counts;
    private final Runnable wake;
    private final boolean logsEvents;

    JournalWriter(
            Recorder recorder, DetailDesk details, Clock clock, Counts counts, Runnable wake, boolean logsEvents) {
        this.recorder = recorder;
        this.details = details;
        this.clock = clock;
        this.counts = counts;
        this.wake = wake;
        this.logsEvents = logsEvents;
    }

    @Override
    public boolean hasRoom() {
        return waiting.size() < WAITING_MAX;
    }

    @Override
    public void submit(Recording recording, long startNanos, List<ClearOrder> clearOrders) {
        waiting.add(new Entry(recording, startNanos, clearOrders));
        wake.run();
    }

    /** On the journal's thread. Returns whether there was anything to write. */
    boolean writeNext(Listener listener) {
        Entry entry = waiting.poll();
        if (entry == null) {
            return false;
        }
        boolean stored = recorder.append(
                entry.recording, () -> TimeUnit.NANOSECONDS.toMicros(clock.nanoTime() - entry.startNanos));
        details.onRecorded(entry.recording);
        Sweep sweep = entry.recording.sweep();
        if (sweep != null) {
            counts.add(Count.SWEEPS_UNSTORED, stored ? 0 : 1);
            // A clear destroys what it was ordered for, so that must first be able to survive a power cut.
            boolean mayClear = stored && !entry.clearOrders.isEmpty() && recorder.sync();
            listener.onSettled(sweep.info().id(), stored, mayClear ? entry.clearOrders : List.of());
        }
        if (logsEvents) {
            entry.recording.events().forEach(JournalWriter::log);
        }
        return true;
    }

    private static void log(Event event) {
        if (event.kind() == Event.Kind.CHANNEL_LOST) {
            // Logged already, as the reason for waiting.
            return;
        }
        EVENTS.atLevel(WARNINGS.contains(event.kind()) ? Level.WARN : Level.INFO)
                .log("{}", event.text());
    }
}
