package org.fabtally.bench.jmh;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Recording;

/** The emulated fat tree that all JMH benchmarks share, with traffic on every port. */
final class BusyFabric {
    static final int RADIX = 16;
    static final int PORTS = 3 * RADIX * RADIX * RADIX / 2;
    static final Instant START = Instant.parse("2026-01-01T00:00:01Z");
    static final Duration INTERVAL = CollectorSettings.DEFAULTS.interval();

    private BusyFabric() {}

    /** The real collector with the default settings, in virtual time. */
    static VirtualCollector collector(Recorder recorder) {
        VirtualClock clock = new VirtualClock(START.toEpochMilli());
        EmulatedFabric fabric = new EmulatedFabric(Blueprints.fatTree(RADIX), 1, clock::nanoTime);
        return new VirtualCollector(CollectorSettings.DEFAULTS, fabric.attach(), recorder, clock);
    }

    /** What the collector hands to storage, one recording for each sweep. */
    static List<Recording> record(int sweeps) {
        Tape tape = new Tape(new ArrayList<>());
        try (VirtualCollector collector = collector(tape)) {
            collector.runSweeps(sweeps);
            return List.copyOf(tape.recordings);
        }
    }

    private record Tape(List<Recording> recordings) implements Recorder {
        @Override
        public Resumption resumption() {
            return new Resumption(Topology.EMPTY, null, Map.of());
        }

        @Override
        public boolean append(Recording recording, LongSupplier durationMicros) {
            return recordings.add(recording);
        }

        @Override
        public boolean sync() {
            return true;
        }
    }
}
