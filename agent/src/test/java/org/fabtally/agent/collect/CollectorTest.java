package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.model.Event;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Recording;
import org.fabtally.transport.source.ChannelSources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The collector on its real threads and a real descriptor. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CollectorTest {
    private final CheckingRecorder kept = new CheckingRecorder(null);

    /** The hook is called on the journal's thread, with each sweep's id. */
    private Collector start(long sweeps, LongConsumer beforeStoring) {
        Tuning tuning = new Tuning();
        tuning.interval = Duration.ofMillis(1);
        tuning.timeout = Duration.ofSeconds(30);
        tuning.recheckSmps = 16;
        EmulatedFabric fabric = new EmulatedFabric(Simulation.smallFabric().build(), 1, System::nanoTime);
        Recorder recorder = new Recorder() {
            @Override
            public Resumption resumption() {
                return kept.resumption();
            }

            @Override
            public boolean append(Recording recording, LongSupplier durationMicros) {
                if (recording.sweep() != null) {
                    beforeStoring.accept(recording.sweep().info().id());
                }
                return kept.append(recording, durationMicros);
            }

            @Override
            public boolean sync() {
                return kept.sync();
            }
        };
        return Collector.start(tuning.settings(), ChannelSources.relayed(fabric.attach()), recorder, sweeps);
    }

    @Test
    void tenThousandSweepsLeaveTheDescriptorsLevel() {
        long[] stored = {0};
        long[] descriptors = new long[2];
        try (Collector collector = start(10_000, id -> {
            if (++stored[0] == 100 || stored[0] == 10_000) {
                descriptors[stored[0] == 100 ? 0 : 1] = openDescriptors();
            }
        })) {
            collector.awaitEnd();
        }

        assertThat(stored[0]).isEqualTo(10_000);
        assertThat(descriptors[1]).isPositive().isLessThanOrEqualTo(descriptors[0] + 2);
        assertThat(kept.last.info().portsRead()).isEqualTo(Simulation.SMALL_PORTS);
        assertThat(kept.events).last().extracting(Event::kind).isEqualTo(Event.Kind.AGENT_STOPPED);
    }

    @Test
    void aStalledDiskDropsSweepsButDelaysNone() {
        CountDownLatch diskBack = new CountDownLatch(1);
        try (Collector collector = start(40, id -> awaitQuietly(diskBack))) {
            while (collector.status().counts().get("sweeps_dropped") < 5) {
                Thread.onSpinWait();
            }
            diskBack.countDown();
            collector.awaitEnd();
        }

        assertThat(kept.last.info().id()).isGreaterThanOrEqualTo(45);
        assertThat(kept.flags.get(Simulation.CN1).gap()).isTrue();
    }

    @Test
    void aRecorderThatFailsEndsCollectingWithItsMessage() {
        try (Collector collector = start(0, id -> {
            throw new FabtallyException("the disk is gone");
        })) {
            assertThatThrownBy(collector::awaitEnd).hasMessage("the disk is gone");
        }
    }

    private static long openDescriptors() {
        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
            return open.count();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static void awaitQuietly(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
