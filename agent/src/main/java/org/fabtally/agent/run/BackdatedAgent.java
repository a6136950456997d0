package org.fabtally.agent.run;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Settings;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.storage.Store;
import org.fabtally.transport.source.ChannelSources;

/** Collects an emulated fabric's past in virtual time, a sweep a minute, and then its present as any agent would. */
public final class BackdatedAgent {
    private static final Duration PAST_INTERVAL = Duration.ofMinutes(1);
    private static final Duration BETWEEN_LOOKS_FOR_STOP = Duration.ofHours(1);

    private final Settings settings;
    private final Duration length;
    private final long startNanos = System.nanoTime();
    private final long originMs;
    private final VirtualClock past;
    private volatile boolean live;

    /** @param length of the past, in whole hours */
    public BackdatedAgent(Settings settings, Duration length) {
        this.settings = settings;
        this.length = length;
        this.originMs = System.currentTimeMillis() - length.toMillis();
        this.past = new VirtualClock(originMs);
    }

    /** When the past begins. */
    long originMs() {
        return originMs;
    }

    /** @param making the fabric, given a clock of its age in nanoseconds */
    public void run(
            Function<LongSupplier, EmulatedFabric> making,
            long sweeps,
            CompletableFuture<?> stop,
            Runnable whenServing) {
        EmulatedFabric fabric = making.apply(this::ageNanos);
        try (Store store = Store.open(settings.dataDirectory(), Configuration.store(settings));
                VirtualCollector collector =
                        new VirtualCollector(pastSettings(), fabric.attach(), store, store.shelf(), past)) {
            while (past.nanoTime() < length.toNanos() && !stop.isDone()) {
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
        return live ? length.toNanos() + System.nanoTime() - startNanos : past.nanoTime();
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
                now.names(),
                now.policy());
    }
}
