package org.fabtally.storage.backup;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.fabtally.model.Event;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Sweep;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.archive.Archive;
import org.fabtally.storage.archive.Truncation;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Layout;
import org.fabtally.storage.files.Meter;
import org.fabtally.storage.query.Contents;
import org.fabtally.storage.query.Opened;
import org.fabtally.storage.query.View;
import org.fabtally.storage.recording.Writer;
import org.fabtally.storage.window.Window;
import org.jspecify.annotations.Nullable;

/**
 * Makes a backup in which all that followed a leap of the clock is moved back, so that it ends now. The copy is cut at
 * the leap, and the rest is recorded into it again. The original is only read, so a wrong clock can do no harm here.
 */
public final class Retiming {
    private static final Duration FOR_EVER = Duration.ofDays(365_000);

    private final Opened original;
    private final History history;
    private final long goodMs;
    private final long byMs;
    private final Deque<TopologyChange> changes = new ArrayDeque<>();
    private final Deque<Event> events = new ArrayDeque<>();
    private long gatheredMs;
    private long sweepId;
    private int windowsLost;

    private Retiming(Opened original, History history, long goodMs, long byMs) {
        this.original = original;
        this.history = history;
        this.goodMs = goodMs;
        this.byMs = byMs;
        gatheredMs = goodMs;
    }

    /** Nothing may be recording into the original. Returns a sentence that says what was moved. */
    public static String copy(Opened original, History history, Layout from, Path target, long nowMs, Meter meter) {
        Contents contents = original.holdings().contents();
        long byMs = contents.lastSweepMs() - nowMs;
        if (byMs <= 0) {
            throw new FabtallyException("No reading lies ahead of this host's clock, so there is nothing to retime."
                    + " If the clock is wrong, set it first.");
        }
        TimeRange leap = contents.gapsOver(byMs).stream()
                .findFirst()
                .filter(gap -> gap.fromMs() == 0
                        ? gap.toMs() > nowMs
                        : history.extent().orElseThrow().fromMs() <= gap.fromMs())
                .orElseThrow(() -> new FabtallyException(("The newest readings are dated %s, but no one leap in their"
                                + " times is as long as the way back from there to now, %s. Check this host's clock."
                                + " If it is right, leave the agent stopped until that date.")
                        .formatted(Instant.ofEpochMilli(contents.lastSweepMs()), Instant.ofEpochMilli(nowMs))));
        Retiming retiming = new Retiming(original, history, leap.fromMs(), byMs);
        String moved = "The readings that were dated %s to %s are now dated %s to %s."
                .formatted(
                        Instant.ofEpochMilli(leap.toMs()),
                        Instant.ofEpochMilli(contents.lastSweepMs()),
                        Instant.ofEpochMilli(leap.toMs() - byMs),
                        Instant.ofEpochMilli(nowMs));
        Event event = Event.general(nowMs, Event.Kind.HISTORY_RETIMED, moved);
        Backup.fill(from, target, to -> retiming.write(to, event, meter));
        return retiming.windowsLost == 0
                ? moved
                : moved + " Damaged windows among them are left out: " + retiming.windowsLost + ".";
    }

    private void write(Layout to, Event conclusion, Meter meter) throws IOException {
        // Until the cut, the copy must not warn of the very dates that are being mended.
        AtomicLong clockMs = new AtomicLong(conclusion.timeMs() + byMs);
        StoreSettings keepsAll = StoreSettings.DEFAULTS
                .withRetention(FOR_EVER, FOR_EVER, FOR_EVER)
                .withDiskCapBytes(Long.MAX_VALUE / 2)
                .withFreeFloorBytes(0)
                .withClock(() -> Instant.ofEpochMilli(clockMs.get()));
        Backup.copyFiles(original.holdings(), to, meter.firstHalf());
        try (Archive archive = Archive.open(to.unfinishedHistory(), true)) {
            Opened copy = Opened.read(archive, to, keepsAll);
            try (Writer writer = Writer.start(copy, to, keepsAll, Disk.freeBytes(to.root()))) {
                writer.replaceEnd(true, lastSegment -> {
                    Truncation.after(goodMs, archive, lastSegment, this::moved);
                    clockMs.set(conclusion.timeMs());
                });
                sweepId = copy.holdings().contents().lastSweepId();
                boolean whole = replay(writer, meter.secondHalf());
                gather(Long.MAX_VALUE);
                events.add(conclusion);
                Map<Integer, byte[]> notes = whole && original.journalDamage().isEmpty() ? original.notes() : Map.of();
                store(writer, null, Long.MAX_VALUE, notes);
                if (!writer.sync()) {
                    throw new IOException("the copy cannot be forced to the disk");
                }
            }
        }
    }

    /** Returns whether the newest window could be read. */
    private boolean replay(Writer writer, Meter meter) throws IOException {
        try (View view = original.holdings().view()) {
            List<Window> windows = view.cover(goodMs, Long.MAX_VALUE, span -> false);
            boolean whole = true;
            for (int done = 0; done < windows.size(); done++) {
                meter.show(done, windows.size());
                gather(windows.get(done).span().lastMs());
                whole = replay(windows.get(done), writer);
            }
            return whole;
        }
    }

    private boolean replay(Window window, Writer writer) throws IOException {
        Playback playback;
        try {
            playback = new Playback(window);
        } catch (DamageException e) {
            windowsLost++;
            // A missing id makes the next reading carry a gap.
            sweepId++;
            return false;
        }
        while (playback.hasNext()) {
            long oldMs = playback.nextMs();
            Sweep sweep = playback.next(this::moved, sweepId + 1);
            sweepId = sweep.info().id();
            store(writer, sweep, oldMs, Map.of());
        }
        return true;
    }

    /** What lies within the leap was dated before the clock went wrong. */
    private long moved(long timeMs) {
        return timeMs - byMs > goodMs ? timeMs - byMs : timeMs;
    }

    private void gather(long upToMs) {
        changes.addAll(history.topologyChanges(new TimeRange(gatheredMs, upToMs)));
        history.events(new TimeRange(gatheredMs + 1, upToMs), events::add);
        gatheredMs = upToMs;
    }

    /** Stores a sweep with the changes and events that have gathered up to its old time. */
    private void store(Writer writer, @Nullable Sweep sweep, long oldMs, Map<Integer, byte[]> notes)
            throws IOException {
        List<TopologyChange> changed = new ArrayList<>();
        while (!changes.isEmpty() && changes.getFirst().timeMs() <= oldMs) {
            TopologyChange change = changes.removeFirst();
            changed.add(new TopologyChange(moved(change.timeMs()), change.nodes(), change.ports()));
        }
        List<Event> happened = new ArrayList<>();
        while (!events.isEmpty() && events.getFirst().timeMs() <= oldMs) {
            Event event = events.removeFirst();
            happened.add(new Event(moved(event.timeMs()), event.kind(), event.guid(), event.port(), event.text()));
        }
        long micros = sweep == null ? 0 : sweep.info().durationMicros();
        if (!writer.append(new Recording(changed, sweep, happened, notes), () -> micros)) {
            throw new IOException(writer.pausedBecause());
        }
    }
}
