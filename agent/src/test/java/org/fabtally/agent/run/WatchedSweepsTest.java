package org.fabtally.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.collect.tally.HardwareValues;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.memory.MemoryHistory;
import org.junit.jupiter.api.Test;

class WatchedSweepsTest {
    private final VirtualClock clock = new VirtualClock(1_772_366_400_000L);
    private final EmulatedFabric fabric = new EmulatedFabric(Blueprints.fatTree(4), 1, clock::nanoTime);
    private final MemoryHistory history = new MemoryHistory();

    @Test
    void rawValuesFollowAnOutsideClearWhileTotalsCarryOn() {
        try (SweepWatch watch = new SweepWatch(history, sweep -> {});
                VirtualCollector collector = collector(watch)) {
            collector.runSweeps(1);
            PortKey port = history.topology().links().get(0).a().key();
            int id = history.topology().idOf(port);
            fabric.port(port).setCounterRate(Counter.SYMBOL_ERROR, 10);
            collector.runSweeps(5);
            fabric.port(port).clearCounters();
            collector.runSweeps(1);
            fabric.port(port).setCounterRate(Counter.SYMBOL_ERROR, 0);
            collector.runFor(Duration.ofSeconds(25));

            long held = fabric.hardwareValue(port, Counter.SYMBOL_ERROR).orElseThrow();
            HardwareValues live = watch.hardware().orElseThrow();
            assertThat(live.total(id, Counter.SYMBOL_ERROR)).isPositive().isEqualTo(held);
            assertThat(live.sweep().total(id, Counter.SYMBOL_ERROR)).isGreaterThan(held + 400);
            assertThat(HardwareValues.of(live.sweep(), history.resumption().portNotes())
                            .total(id, Counter.SYMBOL_ERROR))
                    .isEqualTo(held);
        }
    }

    @Test
    void aStuckExaminerHoldsNoSweepUpAndThenSeesTheNewest() {
        CompletableFuture<Boolean> free = new CompletableFuture<>();
        List<Long> seen = Collections.synchronizedList(new ArrayList<>());
        try (SweepWatch watch = new SweepWatch(
                        history, sweep -> seen.add(free.join() ? sweep.info().timeMs() : 0));
                VirtualCollector collector = collector(watch)) {
            collector.runSweeps(6);
            free.complete(true);
        }
        assertThat(seen).hasSize(2).endsWith(history.extent().orElseThrow().toMs());
    }

    private VirtualCollector collector(Recorder recorder) {
        Settings defaults = Settings.withoutFile(Site.of(null, null, Map.of("HOME", "/nonexistent")), Map.of());
        return new VirtualCollector(Configuration.collector(defaults), fabric.attach(), recorder, clock);
    }
}
