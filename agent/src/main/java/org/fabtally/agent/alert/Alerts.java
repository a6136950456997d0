package org.fabtally.agent.alert;

import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.fabtally.agent.judge.Judge;
import org.fabtally.agent.judge.Judgement;
import org.fabtally.agent.priority.Workers;
import org.fabtally.model.history.Shelf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks the fabric at intervals, and announces what opens and clears. Each receiver has a thread of its own, so one
 * that hangs holds up no other. Any thread may call.
 */
public final class Alerts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);
    private static final long TICK_MS = 1000;
    private static final int CABLES_PER_MS_OF_REST = 2;
    private static final Duration LAST_DELIVERY = Duration.ofSeconds(5);

    private final Judge judge;
    private final InstantSource clock;
    private final Ledger ledger;
    private final ScheduledExecutorService thread = Workers.one("fabtally-alerts", null);
    private final Map<String, Line> lines = new LinkedHashMap<>();
    private volatile AlertSettings settings;
    private volatile BooleanSupplier isInCharge = () -> true;
    private volatile boolean announcing;

    // The thread of the ticks only.
    private Tracker tracker;
    private long judgedMs;
    private int cablesJudged;

    /** The way to one receiver. */
    private final class Line {
        final ScheduledExecutorService worker = Workers.one("fabtally-alert-courier", null);
        final Courier courier;
        volatile Receiver receiver;
        volatile boolean busy;

        Line(Receiver receiver) {
            this.receiver = receiver;
            this.courier = new Courier(ledger, receiver.name());
        }

        void nudge() {
            if (!busy) {
                busy = true;
                worker.execute(() -> {
                    try {
                        courier.step(receiver, settings, clock.millis());
                    } finally {
                        busy = false;
                    }
                });
            }
        }
    }

    public Alerts(Judge judge, Shelf shelf, InstantSource clock, AlertSettings settings) {
        this.judge = judge;
        this.clock = clock;
        this.settings = settings;
        this.ledger = new Ledger(shelf);
        this.tracker = new Tracker(ledger);
    }

    public void start() {
        var unused = thread.scheduleWithFixedDelay(this::tickOrLog, TICK_MS, TICK_MS, TimeUnit.MILLISECONDS);
    }

    /** From the next second on. */
    public void use(AlertSettings newer) {
        settings = newer;
    }

    /** While this is false, as on a standby, nothing is announced or stored. It must not block. */
    public void onlyWhile(BooleanSupplier inCharge) {
        isInCharge = inCharge;
    }

    /** The number of the last change so far. */
    public long lastNumber() {
        return ledger.lastNumber();
    }

    /** Each alert's last change, if that came after the one numbered; oldest first. Cleared ones stay for an hour. */
    public List<Change> changesAfter(long number) {
        return announcing ? ledger.after(number) : List.of();
    }

    public synchronized List<Delivery> deliveries() {
        return lines.values().stream()
                .map(line -> line.courier.record(line.receiver))
                .toList();
    }

    /** Returns once the store is no longer in use. A message on its way gets a few seconds to arrive. */
    @Override
    public void close() {
        Workers.finish(thread);
        long endNanos = System.nanoTime() + LAST_DELIVERY.toNanos();
        for (Line line : allLines()) {
            Workers.finish(line.worker, Duration.ofNanos(endNanos - System.nanoTime()));
        }
        ledger.release();
    }

    boolean isAnnouncing() {
        return announcing;
    }

    List<Entry> open() {
        return announcing ? ledger.open() : List.of();
    }

    AlertSettings settings() {
        return settings;
    }

    long nowMs() {
        return clock.millis();
    }

    private void tickOrLog() {
        try {
            tick();
        } catch (RuntimeException | Error e) {
            LOG.error("Following the findings failed", e);
        }
    }

    /** What {@link #start} does each second, for a caller in virtual time. */
    public void tick() {
        AlertSettings now = settings;
        boolean announces = now.enabled() && isInCharge.getAsBoolean();
        if (announces && !announcing) {
            // Another agent may have been in charge meanwhile.
            ledger.load();
            tracker = new Tracker(ledger);
        } else if (!announces) {
            ledger.release();
        }
        announcing = announces;
        connect(announces ? now.receivers() : List.of());
        if (now.enabled() && Math.abs(clock.millis() - judgedMs) >= restMs(now.interval(), cablesJudged)) {
            judgedMs = clock.millis();
            Judgement judgement = judge.fresh().join();
            cablesJudged = judgement
                    .known()
                    .map(known -> known.report().cablesJudged())
                    .orElse(0);
            if (announces) {
                tracker.follow(judgement, now);
            }
        }
        allLines().forEach(Line::nudge);
    }

    /**
     * The first findings should not wait a whole interval, and not knowing costs nothing to find out. The largest
     * fabrics are checked less often, so that checking stays a small part of the agent's work.
     */
    static long restMs(Duration interval, int cablesJudged) {
        return cablesJudged == 0 ? 0 : Math.max(interval.toMillis(), cablesJudged / CABLES_PER_MS_OF_REST);
    }

    private void connect(List<Receiver> receivers) {
        Map<String, Receiver> wanted = new LinkedHashMap<>();
        receivers.forEach(receiver -> wanted.put(receiver.key(), receiver));
        if (!wanted.isEmpty()) {
            ledger.receivers(wanted.keySet());
        }
        synchronized (this) {
            Map<String, Line> before = new HashMap<>(lines);
            lines.clear();
            wanted.forEach((key, receiver) -> {
                Line kept = before.remove(key);
                Line line = kept == null ? new Line(receiver) : kept;
                line.receiver = receiver;
                lines.put(key, line);
            });
            before.values().forEach(line -> line.worker.shutdown());
        }
    }

    private synchronized List<Line> allLines() {
        return new ArrayList<>(lines.values());
    }
}
