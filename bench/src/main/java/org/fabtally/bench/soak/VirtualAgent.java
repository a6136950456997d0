package org.fabtally.bench.soak;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.fabtally.agent.alert.AlertSettings;
import org.fabtally.agent.alert.Alerts;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.judge.Judge;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.service.Route;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Settings;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.model.history.Shelf;
import org.fabtally.model.memory.MemoryShelf;
import org.fabtally.storage.Store;

/** The real collector, store, alerts and queries on a virtual clock. */
final class VirtualAgent implements AutoCloseable {
    private static final Duration BETWEEN_CHECKS = Duration.ofHours(6);

    final Store store;
    private final VirtualClock clock;
    private final Source source;
    private final VirtualCollector collector;
    private final Judge judge;
    private final Alerts alerts;

    /** Copied to the store at each check. A durable write every ten minutes would take most of the run. */
    private final Shelf details = new MemoryShelf();

    /** For the store's and the alerts' threads, which must not read the virtual clock itself. */
    private volatile long nowMs;

    VirtualAgent(Settings settings, EmulatedFabric fabric, VirtualClock clock) {
        this.clock = clock;
        nowMs = clock.wallMs();
        InstantSource time = () -> Instant.ofEpochMilli(nowMs);
        store = Store.open(
                settings.dataDirectory(), Configuration.store(settings).withClock(time));
        source = new Source(settings.dataDirectory(), store, time, () -> settings, null);
        copy(store.shelf(), details);
        collector = new VirtualCollector(Configuration.collector(settings), fabric.attach(), store, details, clock);
        judge = new Judge(source);
        alerts = new Alerts(judge, store.shelf(), time, new AlertSettings(settings));
    }

    /** Returns with tiers and retention caught up. */
    void runUntil(long endMs) {
        while (clock.wallMs() < endMs) {
            collector.runFor(Duration.ofMillis(Math.min(endMs - clock.wallMs(), BETWEEN_CHECKS.toMillis())));
            nowMs = clock.wallMs();
            copy(details, store.shelf());
            alerts.tick();
        }
        store.settle();
    }

    private static void copy(Shelf from, Shelf to) {
        DetailBook.readFrom(from).writeTo(to, DetailBook.readFrom(to));
    }

    /** @param target such as {@code top?by=errors} */
    Kept ask(String target) throws IOException {
        Kept answer = new Kept();
        Route.named(Kept.routeOf(target)).orElseThrow().answer(source, Kept.parametersOf(target), answer);
        return answer;
    }

    /** Since the directory was made. */
    long alertChanges() {
        return alerts.lastNumber();
    }

    @Override
    public void close() {
        alerts.close();
        judge.close();
        collector.close();
        store.close();
    }
}
