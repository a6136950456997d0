package org.fabtally.agent.run;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.fabtally.agent.collect.CollectorSettings;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.demo.DemoCluster;
import org.fabtally.storage.Store;
import org.fabtally.transport.source.ChannelSources;

/** Collects the demo cluster's past day in virtual time, and then its present as any agent would. */
public final class Demo {
    private static final Duration PAST_INTERVAL = Duration.ofMinutes(1);
    private static final Duration BETWEEN_LOOKS_FOR_STOP = Duration.ofHours(1);

    private final Settings settings;
    private final DemoCluster cluster;
    private final long startNanos = System.nanoTime();
    private final long originMs = System.currentTimeMillis() - DemoCluster.PAST.toMillis();
    private final VirtualClock past = new VirtualClock(originMs);
    private volatile boolean live;

    public Demo(Settings settings) {
        this.settings = settings;
        this.cluster = DemoCluster.of(settings.number(Setting.SEED));
    }

    public DemoCluster cluster() {
        return cluster;
    }

    /** The time at which the fabric had an age. */
    public long timeMsAt(Duration age) {
        return originMs + age.toMillis();
    }

    public void run(long sweeps, CompletableFuture<?> stop, Runnable whenServing) {
        EmulatedFabric fabric = cluster.start(this::ageNanos);
        try (Store store = Store.open(settings.dataDirectory(), Configuration.store(settings));
                VirtualCollector collector =
                        new VirtualCollector(pastSettings(), fabric.attach(), store, store.shelf(), past)) {
            while (past.nanoTime() < DemoCluster.PAST.toNanos() && !stop.isDone()) {
                collector.runFor(BETWEEN_LOOKS_FOR_STOP);
            }
        }
        live = true;
        if (!stop.isDone()) {
            new Agent(settings, sweeps, stop).run(() -> ChannelSources.relayed(fabric.attach()), whenServing);
        }
    }

    /** The seconds that making the past took count too, or the fabric would lag the wall clock and rates would be off. */
    private long ageNanos() {
        return live ? DemoCluster.PAST.toNanos() + System.nanoTime() - startNanos : past.nanoTime();
    }

    private CollectorSettings pastSettings() {
        CollectorSettings now = Configuration.collector(settings);
        return new CollectorSettings(
                PAST_INTERVAL,
                now.timeout(),
                now.retries(),
                now.window(),
                now.nodeWindow(),
                now.smpWindow(),
                now.madsPerSecond(),
                // Nothing is recabled in the story, and re-reading the whole topology each time would be most of the
                // work.
                64,
                now.clearCounters(),
                now.discovery(),
                now.keys(),
                now.names());
    }
}
