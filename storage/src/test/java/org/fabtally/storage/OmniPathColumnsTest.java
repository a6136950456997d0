package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.storage.Stores.SETTINGS;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Quality;
import org.fabtally.model.Speed;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.VirtualLanes;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.history.Totals;
import org.fabtally.model.memory.MemoryHistory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Omni-Path's counters, gauges and virtual lanes come back from every part of the store as they do from memory. */
class OmniPathColumnsTest {
    private static final FabricKind KIND = FabricKind.OMNI_PATH;
    private static final int PORTS = 70;
    private static final long START_MS = 1_800_000_000_000L;
    private static final long HOUR_MS = 3_600_000;
    private static final Duration AGES = Duration.ofDays(36_500);

    @TempDir
    Path directory;

    private final Random random = new Random(9);
    private final MemoryHistory truth = new MemoryHistory();
    private final BitSet all = BitSet.valueOf(new long[] {-1L, (1L << (PORTS - Long.SIZE)) - 1});
    private SweepBlock last = SweepBlock.EMPTY;
    private long sweeps;

    @Test
    void everyReadingIsExactAcrossRestartsWhileLanesComeAndGo() {
        StoreSettings settings = SETTINGS.withRetention(AGES, AGES, AGES).withWindowSweeps(7);
        for (int vls : new int[] {0, 0x0001, 0x8003, 0x0002}) {
            try (Store store = Store.open(directory, settings)) {
                assertResumes(store);
                record(store, 10, vls);
                assertAlike(store, 0);
                store.settle();
            }
        }
        try (Store store = Store.openReadOnly(directory)) {
            assertThat(store.vls()).isEqualTo(0x8003);
            assertThat(store.topology().fabric()).isEqualTo(KIND);
            assertThat(store.topology().port(1)).isEqualTo(truth.topology().port(1));
            assertAlike(store, 0);
            assertThat(store.verify().damage()).isEmpty();
        }
    }

    @Test
    void hoursKeepSumsPeaksAndFirstReadings() {
        StoreSettings settings = SETTINGS.withRetention(Duration.ofMinutes(20), Duration.ofHours(2), AGES)
                .withWindowSweeps(7);
        try (Store store = Store.open(directory, settings)) {
            record(store, 20, 0);
            record(store, 200, 0x8001);
            store.settle();
            assertThat(store.ofVl(15).totalsAt(START_MS + 10 * HOUR_MS, all, 0).resolutionMs())
                    .isEqualTo(HOUR_MS);
            assertAlike(store, HOUR_MS);
        }
    }

    private void record(Store store, int count, int vls) {
        for (int i = 0; i < count; i++) {
            long timeMs = START_MS + ++sweeps * 900_000;
            SweepBlock.Builder next = last.next();
            for (int slot = 0; slot < PORTS; slot++) {
                if (sweeps > 1 && random.nextInt(10) == 0) {
                    continue;
                }
                read(last, next, slot, timeMs, KIND.columnBits());
                for (int vl : VirtualLanes.in(vls)) {
                    read(last.ofVl(vl), next.ofVl(vl), slot, timeMs, KIND.vlCounterBits());
                }
            }
            last = next.build();
            SweepInfo info = new SweepInfo(sweeps, timeMs, 900_000, 0, PORTS, 0, 0, SweepInfo.Latency.NONE);
            Recording recording = new Recording(
                    sweeps == 1 ? List.of(fabric(timeMs)) : List.of(),
                    new Sweep(info, List.of(last)),
                    List.of(),
                    Map.of());
            truth.append(recording, () -> 0);
            Stores.store(store, recording);
        }
    }

    private void read(SweepBlock before, SweepBlock.Builder next, int slot, long timeMs, long columns) {
        next.read(slot, timeMs + slot, columns, Quality.CLEAN);
        for (Counter counter : Counter.in(columns)) {
            long rise = random.nextInt(3) == 0 ? random.nextInt(1 << 30) : 0;
            next.setTotal(
                    counter.id(),
                    slot,
                    counter.isGauge() ? random.nextInt(6) : before.total(counter.id(), slot) + rise);
        }
    }

    private static TopologyChange fabric(long timeMs) {
        LinkRate rate = new LinkRate(4, Speed.OPA_25G);
        Node node = new Node(1, NodeType.SWITCH, PORTS, "edge", "edge", 1, 0x1175, 0, true, true, KIND);
        List<Port> ports = IntStream.range(0, PORTS)
                .mapToObj(n -> new Port(
                        new PortKey(1, n), 1, 0x12345, 0, PortState.ACTIVE, null, rate, rate, List.of(), 10240, true))
                .toList();
        return new TopologyChange(timeMs, List.of(node), ports);
    }

    private void assertResumes(Store store) {
        Sweep resumed = store.resumption().lastSweep();
        SweepBlock block = resumed == null ? SweepBlock.EMPTY : resumed.blockOf(0);
        assertThat(block.vls()).isEqualTo(last.vls());
        for (int id = 0; id < Counter.COUNT; id++) {
            assertThat(block.column(id)).isEqualTo(last.column(id));
            assertThat(block.ofVl(0).column(id)).isEqualTo(last.ofVl(0).column(id));
        }
    }

    private void assertAlike(Store store, long stepMs) {
        assertThat(store.vls()).isEqualTo(truth.vls());
        assertAlike(store, truth, stepMs);
        for (int vl : List.of(0, 1, 15)) {
            assertAlike(store.ofVl(vl), truth.ofVl(vl), stepMs);
        }
    }

    private void assertAlike(History stored, History expected, long stepMs) {
        TimeRange always = new TimeRange(0, truth.extent().orElseThrow().toMs());
        Increases risen = stored.increases(always, all, Counter.ALL_BITS);
        Increases wanted = expected.increases(always, all, Counter.ALL_BITS);
        Totals totals = stored.totalsAt(always.toMs(), all, Counter.ALL_BITS);
        Totals wantedTotals = expected.totalsAt(always.toMs(), all, Counter.ALL_BITS);
        assertThat(risen.has(0, Counter.LINK_QUALITY)).isFalse();
        all.stream()
                .forEach(id -> KIND.columns().forEach(counter -> {
                    assertThat(totals.total(id, counter)).isEqualTo(wantedTotals.total(id, counter));
                    assertThat(risen.has(id, counter)).isEqualTo(wanted.has(id, counter));
                    if (wanted.has(id, counter)) {
                        assertThat(risen.increase(id, counter)).isEqualTo(wanted.increase(id, counter));
                    }
                }));
        try (Readings row = stored.readings(always, stepMs, all, Counter.ALL_BITS, true);
                Readings wantedRow = expected.readings(always, stepMs, all, Counter.ALL_BITS, true)) {
            while (wantedRow.next()) {
                assertThat(row.next()).isTrue();
                assertThat(cells(row)).isEqualTo(cells(wantedRow));
            }
            assertThat(row.next()).isFalse();
        }
    }

    private static List<Number> cells(Readings row) {
        List<Number> cells = new ArrayList<>(List.of(row.portId(), row.timeMs(), row.readAtMs()));
        for (Counter counter : Counter.ALL) {
            cells.add(row.has(counter) ? row.total(counter) : -1);
            cells.add(row.hasIncrease(counter) ? row.increase(counter) : -1);
            cells.add(row.hasIncrease(counter) ? (float) row.peakPerSecond(counter) : -1);
        }
        return cells;
    }
}
