package org.fabtally.storage.upkeep;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.fabtally.model.Event;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.archive.Archive;
import org.fabtally.storage.archive.Checkpoint;
import org.fabtally.storage.archive.Index;
import org.fabtally.storage.archive.RollUp;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Layout;
import org.fabtally.storage.journal.JournalWindow;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.query.Holdings;
import org.fabtally.storage.window.Span;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that writes the archive: it moves sealed segments there, builds the tiers and applies retention. */
public final class Keeper {
    /** So many sealed segments may wait. Then the appender does, or pauses if the archive cannot be written. */
    static final int BACKLOG_MAX = 4;

    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);
    private static final long IDLE_MS = 10_000;
    private static final long RETRY_MS = 1000;
    private static final long ROLL_UP_TURN_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long MERGED_BYTES = 8 << 20;
    private static final int MERGED_WINDOWS = 64;

    private final Holdings holdings;
    private final Archive archive;
    private final StoreSettings settings;
    private final Layout layout;
    private final Retention retention;
    private final Lingering lingering;
    /** Held through each pass. */
    private final Lock passing = new ReentrantLock();

    private final Map<Tier, List<Span>> unmerged = new EnumMap<>(Tier.class);
    private final Thread thread = new Thread(this::run, "fabtally-store");
    private final Lock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private volatile boolean stopping;
    private volatile @Nullable String failure;
    private boolean catalogueChecked;
    private boolean toldOfClock;
    private final AtomicLong passesAsked = new AtomicLong(1);
    private long passesDone;
    private boolean stopped;

    /** Work on the archive. */
    public interface Task {
        void run() throws IOException;
    }

    public Keeper(Holdings holdings, StoreSettings settings, Layout layout, Lingering lingering) {
        this.lingering = lingering;
        this.holdings = holdings;
        this.archive = holdings.archive();
        this.settings = settings;
        this.layout = layout;
        retention = new Retention(holdings, settings, layout);
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    public void wake() {
        signal(passesAsked::incrementAndGet);
    }

    /** Waits while the backlog is full. Returns why it cannot shrink, or null when there is room. */
    @Nullable
    public String awaitRoom() {
        await(() -> holdings.contents().sealedCount() < BACKLOG_MAX || failure != null);
        return holdings.contents().sealedCount() < BACKLOG_MAX ? null : failure;
    }

    /** Waits for a whole pass that begins after this call. */
    public void awaitPass() {
        wake();
        long asked = passesAsked.get();
        await(() -> passesDone >= asked || stopped);
    }

    /** Runs a task on the caller's thread in this one's place, once nothing is left in the journal. */
    public void standAsideFor(Task task) throws IOException {
        awaitPass();
        passing.lock();
        try {
            if (!holdings.contents().journal().isEmpty()) {
                throw new IOException(Objects.requireNonNullElse(failure, "the journal is still in use"));
            }
            unmerged.clear();
            task.run();
        } finally {
            passing.unlock();
        }
        wake();
    }

    /** Archives what is sealed, and leaves unfinished tiers to the next start. */
    public void stop() {
        stopping = true;
        wake();
        await(() -> stopped);
    }

    private void signal(Runnable change) {
        lock.lock();
        try {
            change.run();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    /** An interrupt must not lose a sweep or leave a window half closed, so it is kept for later. */
    private void await(BooleanSupplier condition) {
        lock.lock();
        try {
            while (!condition.getAsBoolean()) {
                changed.awaitUninterruptibly();
            }
        } finally {
            lock.unlock();
        }
    }

    private void run() {
        try {
            boolean last;
            do {
                long asked = awaitWork();
                last = stopping;
                tryPass();
                signal(() -> passesDone = asked);
            } while (!last);
        } finally {
            failure = stopping ? failure : "the store's thread has ended";
            signal(() -> stopped = true);
        }
    }

    private void tryPass() {
        passing.lock();
        try {
            pass();
            failure = null;
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            if (failure == null) {
                LOG.error("Cannot write the history in {}: {}. Trying again.", layout.root(), Disk.reason(e));
                LOG.debug("The failure in full", e);
            }
            failure = Disk.reason(e);
            archive.stopWriting();
        } finally {
            passing.unlock();
        }
    }

    private long awaitWork() {
        lock.lock();
        try {
            long nanos = TimeUnit.MILLISECONDS.toNanos(failure == null ? IDLE_MS : RETRY_MS);
            while (passesDone == passesAsked.get() && nanos > 0) {
                nanos = changed.awaitNanos(nanos);
            }
        } catch (InterruptedException e) {
            LOG.debug("Only closing the store stops this thread", e);
        } finally {
            lock.unlock();
        }
        return passesAsked.get();
    }

    private void watchClock() {
        String trouble = Ages.clockTrouble(holdings.contents(), settings.clock());
        if (trouble != null && !toldOfClock) {
            LOG.warn("{}", trouble);
        }
        toldOfClock = trouble != null;
    }

    private void pass() throws IOException {
        watchClock();
        if (!archive.isWritable()) {
            Disk.requireSpace(layout.root(), 0);
            archive.reopenForWriting();
            // A flush that was given up on may have succeeded after all.
            Index index = archive.catalogue().index(holdings.contents().checkpoint());
            holdings.update(contents -> contents.withIndex(index));
            catalogueChecked = false;
        }
        if (archive.needsRepair() || !catalogueChecked) {
            for (String fault : archive.repairCatalogue()) {
                holdings.announce(
                        Event.Kind.DAMAGE_FOUND,
                        "A copy of the catalogue is damaged (" + fault + "), and is rebuilt from the other if that is"
                                + " sound. Run 'fabtally verify', and check the disk.");
            }
            catalogueChecked = true;
        }
        if (failure != null) {
            // With a lower cap or a shorter retention, this frees the space whose lack stopped the last pass.
            retention.apply();
        }
        archiveSealed();
        if (!stopping) {
            // First, because it frees the space that building a tier may need.
            retention.apply();
            if (buildTiers()) {
                retention.apply();
            }
        }
    }

    private void archiveSealed() throws IOException {
        for (int left = holdings.contents().sealedCount(); left > 0; left--) {
            Logged logged = holdings.contents().journal().get(0);
            Disk.requireSpace(layout.root(), logged.bytes());
            if (!logged.segment().hasFailedSync()) {
                // Part of a window can reach the disk early, and must not then outlive its sweeps in a power cut.
                logged.segment().sync(logged.bytes());
            }
            Span span =
                    logged.rows().isEmpty() ? null : archive.add(new JournalWindow(logged, archive::window), holdings);
            Checkpoint checkpoint = archive.catalogue()
                    .commit(
                            holdings.contents().checkpoint(),
                            span == null ? List.of() : List.of(span),
                            logged.entries(),
                            logged.topology(),
                            logged.end());
            archive.flush();
            boolean lingers = lingering.offer(logged);
            holdings.update(contents -> contents.withCheckpoint(checkpoint)
                    .withIndex(
                            span == null ? contents.index() : contents.index().with(span))
                    .withoutOldestSegment());
            if (lingers) {
                logged.segment().unlink(span);
            } else {
                logged.segment().retire(span);
            }
            signal(() -> {});
            if (span != null) {
                mergeSmallFiles(span);
            }
        }
    }

    private boolean buildTiers() throws IOException {
        boolean built = false;
        // Windows that arrive meanwhile wait for the next pass, so that retention gets its turn.
        long upToMs = holdings.contents().checkpoint().lastSweepMs();
        for (List<Span> run = nextRun(); !run.isEmpty() && run.get(0).lastMs() <= upToMs; run = nextRun()) {
            Disk.requireSpace(
                    layout.root(), run.stream().mapToLong(Span::bytes).max().orElseThrow());
            RollUp rollUp = archive.rollUp(run, holdings);
            long turnEnds = System.nanoTime() + ROLL_UP_TURN_NANOS;
            while (rollUp.advance()) {
                if (stopping) {
                    return false;
                }
                if (System.nanoTime() - turnEnds > 0) {
                    archiveSealed();
                    turnEnds = System.nanoTime() + ROLL_UP_TURN_NANOS;
                }
            }
            Span span = rollUp.finish();
            archive.catalogue().add(span);
            archive.flush();
            holdings.update(contents -> contents.withIndex(contents.index().with(span)));
            mergeSmallFiles(span);
            built = true;
        }
        return built;
    }

    private List<Span> nextRun() {
        return Tiers.nextRun(holdings.contents().index(), retention::dueUpToMs);
    }

    private void mergeSmallFiles(Span added) {
        List<Span> spans = unmerged.computeIfAbsent(added.tier(), tier -> new ArrayList<>());
        spans.add(added);
        // Space comes back a file at a time, so files stay small beside the cap.
        long fileBytes = Math.min(MERGED_BYTES, Retention.capBytes(holdings.contents(), settings) / 50);
        long bytes = spans.stream().mapToLong(Span::bytes).sum();
        if (bytes < fileBytes && spans.size() < MERGED_WINDOWS) {
            return;
        }
        try {
            if (spans.size() > 2 && !stopping) {
                Disk.requireSpace(layout.root(), bytes);
                archive.merge(spans.get(0), added);
            }
        } catch (IOException e) {
            LOG.debug("Small files are left as they are", e);
        }
        spans.clear();
    }
}
