package org.fabtally.agent.collect.detail;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.analysis.wait.DetailReading;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.PortKey;
import org.fabtally.model.Sweep;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.Shelf;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between the journal's thread, which names suspects and stores the {@link DetailBook}, and the loop's, which
 * reads ticks and details. The loop only ever touches two queues, each emptied once a sweep.
 */
public final class DetailDesk {
    private static final Logger LOG = LoggerFactory.getLogger(DetailDesk.class);

    /** The pause between two writes doubles from the first to the second, as most ticks come at the start. */
    private static final long FIRST_PAUSE_MS = Duration.ofSeconds(10).toMillis();

    private static final long LONGEST_PAUSE_MS = Duration.ofMinutes(10).toMillis();

    private record Result(
            PortKey port, @Nullable Integer tick, @Nullable DetailReading reading) {}

    private final Queue<Suspects> suspects = new ConcurrentLinkedQueue<>();
    private final Queue<Result> results = new ConcurrentLinkedQueue<>();
    private final Shelf shelf;
    private final SuspectPicker picker;
    private Topology topology;
    private DetailBook book;
    private DetailBook stored;
    private long nextWriteMs;
    private long pauseMs = FIRST_PAUSE_MS;

    public DetailDesk(Shelf shelf, Recorder.Resumption resumption) {
        this.shelf = shelf;
        picker = new SuspectPicker(resumption.lastSweep());
        topology = resumption.topology();
        stored = DetailBook.readFrom(shelf);
        book = stored;
    }

    /** On the journal's thread, after each recording and before the loop hears of it. */
    public void onRecorded(Recording recording) {
        if (!recording.changes().isEmpty()) {
            topology = topology.apply(recording.changes());
        }
        Sweep sweep = recording.sweep();
        if (sweep == null) {
            return;
        }
        suspects.add(picker.pick(sweep, topology, book().tickByNode()));
        if (sweep.info().timeMs() >= nextWriteMs && store()) {
            nextWriteMs = sweep.info().timeMs() + pauseMs;
            pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
        }
    }

    /** On the journal's thread, or once that has ended. Returns whether there was anything new. */
    public boolean store() {
        DetailBook newest = book();
        if (newest.equals(stored)) {
            return false;
        }
        try {
            newest.writeTo(shelf, stored);
            stored = newest;
        } catch (FabtallyException e) {
            LOG.warn("Ticks and port details were not stored: {}", e.getMessage());
        }
        return true;
    }

    /** Everything read so far. Any thread but the loop's. */
    public synchronized DetailBook book() {
        Map<Long, Integer> ticks = new HashMap<>();
        Map<PortKey, DetailReading> readings = new HashMap<>();
        for (Result result = results.poll(); result != null; result = results.poll()) {
            if (result.tick != null) {
                ticks.put(result.port.guid(), result.tick);
            }
            if (result.reading != null) {
                readings.put(result.port, result.reading);
            }
        }
        book = book.with(ticks, readings);
        return book;
    }

    /** For the loop, each time it hears of a sweep: those of the oldest one not yet taken. */
    public @Nullable Suspects takeSuspects() {
        return suspects.poll();
    }

    /** For the loop: what one port gave. */
    public void put(PortKey port, @Nullable Integer tick, @Nullable DetailReading reading) {
        results.add(new Result(port, tick, reading));
    }
}
