package org.fabtally.storage.recording;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.fabtally.model.Event;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.journal.SegmentWriter;
import org.fabtally.storage.query.Contents;
import org.fabtally.storage.query.Contents.Latest;
import org.fabtally.storage.query.Contents.Present;
import org.fabtally.storage.query.Holdings;
import org.fabtally.storage.upkeep.Ages;
import org.fabtally.storage.upkeep.Tiers;
import org.fabtally.storage.window.Entry;
import org.jspecify.annotations.Nullable;

/** Journals recordings on the caller's thread, and pauses when it cannot. One thread at a time. */
final class Appender {

    private static final long SEGMENT_BYTES_MAX = 96 << 20;

    private final Holdings holdings;
    private final JournalEnd journal;
    private final Terms terms;
    private final Pause pause;
    private final StoreSettings settings;
    private final BitWriter block = new BitWriter();
    private final Unstored unstored;
    private final SweepEncoder encoder = new SweepEncoder();

    /** After a write has failed, the encoder has seen a sweep that is not stored. */
    private boolean encoderIsAhead;

    /** The last sweep that was handed in, stored or not. */
    private long lastOfferedMs;

    /** Carries on from the last stored sweep. */
    Appender(Holdings holdings, JournalEnd journal, Terms terms, Pause pause, StoreSettings settings) {
        this.holdings = holdings;
        this.journal = journal;
        this.terms = terms;
        this.pause = pause;
        this.settings = settings;
        Present present = holdings.contents().present();
        unstored = new Unstored(present.topology(), present.lastChangeMs());
        unstored.forgetsNotes = !resumeEncoder();
    }

    /** Returns false if damage has taken some port's last reading. */
    private boolean resumeEncoder() {
        LastState last = LastState.read(holdings);
        encoder.resume(last);
        Sweep sweep = last.sweep();
        if (sweep != null) {
            terms.note(sweep.info());
        }
        if (sweep != null && last.damagedGroups().isEmpty()) {
            Latest latest = new Latest(
                    sweep, last.groups().stream().map(GroupState::qualities).toList());
            holdings.update(contents -> contents.withPresent(contents.present().withLatest(latest)));
        }
        encoderIsAhead = false;
        return last.damagedGroups().isEmpty();
    }

    /** Loading Chronicle takes longer than a sweep may, so it is done beforehand. */
    void prepare() {
        try {
            if (journal.lackOfSpace(0, false) == null) {
                journal.open(unstored.topology);
            }
        } catch (IOException e) {
            pause.begin(journal.cannotWrite(e));
        }
    }

    void forgetNotes() {
        unstored.forgetsNotes = true;
    }

    boolean doubtsNotes() {
        return unstored.forgetsNotes;
    }

    boolean append(Recording recording, LongSupplier durationMicros) {
        Sweep sweep = recording.sweep();
        if (sweep != null) {
            SweepEncoder.requireLater(sweep.info(), holdings.contents().lastSweepMs());
            noteLapse(sweep.info());
        }
        String obstacle = journal.obstacle(sweep == null ? 0 : sweep.blocks().size(), pause.lasts());
        unstored.add(recording);
        if (obstacle == null) {
            try {
                terms.beginIfDue(sweep == null ? null : sweep.info());
                write(sweep, recording.events(), durationMicros);
                return !pause.lasts();
            } catch (IOException e) {
                journal.seal();
                obstacle = journal.cannotWrite(e);
            }
        }
        pause.begin(obstacle);
        if (sweep != null) {
            encoder.skip(sweep);
        }
        pause.hold(
                presentWith(
                        sweep != null ? sweep : holdings.contents().present().unstored()),
                recording.events());
        return false;
    }

    /** A window begins after each lapse, so that the index shows it and the history can be cut there. */
    private void noteLapse(SweepInfo sweep) {
        long lastMs = Math.max(holdings.contents().lastSweepMs(), lastOfferedMs);
        lastOfferedMs = sweep.timeMs();
        if (lastMs == 0 || !Terms.endsLapse(sweep, holdings.contents().lastSweepMs())) {
            return;
        }
        if (journal.holdsSweeps()) {
            journal.seal();
        }
        if (sweep.timeMs() - lastMs > Ages.LEAP_MS) {
            holdings.announce(Event.Kind.TIME_LEAPT, Ages.describeLeap(lastMs, sweep.timeMs()));
        }
    }

    boolean leap(Recording recording) {
        forgetNotes();
        boolean stored =
                append(recording, Objects.requireNonNull(recording.sweep()).info()::durationMicros);
        if (!stored) {
            unstored.notes.clear();
        }
        return stored;
    }

    private void write(@Nullable Sweep sweep, List<Event> fresh, LongSupplier durationMicros) throws IOException {
        if (sweep == null && pause.lasts()) {
            // Notes belong with a sweep, and the one that these belong with is not stored.
            writeEventsOnly(fresh);
            return;
        }
        SegmentWriter segment = journal.open(unstored.topology);
        if (encoderIsAhead) {
            resumeEncoder();
        }
        Latest latest = holdings.contents().present().latest();
        if (sweep != null) {
            encoderIsAhead = true;
            block.clear();
            latest = encoder.encode(
                    sweep, segment.logged().rows().isEmpty(), (group, rows) -> join(group, rows, segment));
        }
        List<Event> waiting = holdings.contents().waiting();
        List<Event> events = new ArrayList<>(waiting);
        events.addAll(fresh);
        if (sweep != null && pause.lasts()) {
            events.addAll(pause.closingEvents(sweep.info().timeMs()));
        }
        Entry entry = unstored.entry(sweep == null ? null : sweep.info(), events);
        Logged logged = segment.commit(entry, durationMicros, unstored.topology);
        encoderIsAhead = false;
        unstored.clear();
        publish(logged, waiting.size(), new Present(unstored.topology, unstored.lastChangeMs, List.of(), latest, null));
        pause.end();
    }

    private void writeEventsOnly(List<Event> fresh) throws IOException {
        Contents contents = holdings.contents();
        List<Event> events = new ArrayList<>(contents.waiting());
        events.addAll(fresh);
        Entry entry = new Entry(null, List.copyOf(unstored.changes), events, false, Map.of());
        Logged logged = journal.open(unstored.topology).commit(entry, () -> 0, unstored.topology);
        unstored.changes.clear();
        publish(
                logged,
                contents.waiting().size(),
                presentWith(contents.present().unstored()));
    }

    private void join(int group, BitWriter rows, SegmentWriter segment) throws IOException {
        block.varint(rows.size());
        block.append(rows);
        if ((group + 1) % GroupState.GROUPS_PER_BLOCK == 0) {
            segment.appendBlock(block);
            block.clear();
        }
    }

    private void publish(Logged logged, int waitingStored, Present present) {
        holdings.update(contents -> contents.withLogged(logged)
                .withPresent(present)
                .withWaiting(contents.waiting()
                        .subList(waitingStored, contents.waiting().size())));
        int groups = logged.rows().isEmpty()
                ? 0
                : logged.rows().get(logged.rows().size() - 1).length * GroupState.GROUPS_PER_BLOCK;
        if (Tiers.isFull(Entry.sweepsOf(logged.entries()), groups, settings)
                || logged.entries().size() > 2 * StoreSettings.WINDOW_SWEEPS_MAX
                || logged.bytes() > SEGMENT_BYTES_MAX) {
            journal.seal();
        }
    }

    private Present presentWith(@Nullable Sweep live) {
        Latest latest = holdings.contents().present().latest();
        return new Present(unstored.topology, unstored.lastChangeMs, List.copyOf(unstored.changes), latest, live);
    }

    void storeWhatWaits() {
        // A standby's own events must not part its history from the master's.
        if (!terms.belongsToAnother() && (!holdings.contents().waiting().isEmpty() || !unstored.isEmpty())) {
            append(new Recording(List.of(), null, List.of(), Map.of()), () -> 0);
        }
    }
}
