package org.fabtally.bench.store;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.BulkLoad;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;

/** Loads a made-up fabric's sweeps straight into a data directory, since as CSV they would take twenty times the space. */
final class MadeUpStore {
    private MadeUpStore() {}

    /** The first sweep reads zeros. */
    static BulkLoad.Summary fill(Path directory, MadeUpFabric fabric, int sweeps, int intervalSeconds, long endMs) {
        long intervalMs = 1000L * intervalSeconds;
        List<SweepBlock> blocks = Collections.nCopies((fabric.ports() - 1) / SweepBlock.PORTS + 1, SweepBlock.EMPTY);
        try (BulkLoad load = Store.load(directory, StoreSettings.DEFAULTS)) {
            for (int id = 1; id <= sweeps; id++) {
                long timeMs = endMs - (sweeps - id) * intervalMs;
                if (id > 1) {
                    fabric.advance(intervalSeconds);
                }
                blocks = read(fabric, blocks, timeMs);
                List<TopologyChange> changes = id == 1 ? List.of(fabric.topology(timeMs)) : List.of();
                SweepInfo info = new SweepInfo(id, timeMs, intervalMs, 0, fabric.ports(), 0, 0, SweepInfo.Latency.NONE);
                load.append(new Recording(changes, new Sweep(info, blocks), List.of(), Map.of()));
            }
            return load.commit();
        }
    }

    static List<SweepBlock> read(MadeUpFabric fabric, List<SweepBlock> before, long timeMs) {
        List<SweepBlock> blocks = new ArrayList<>();
        for (SweepBlock previous : before) {
            SweepBlock.Builder block = previous.next();
            int first = blocks.size() * SweepBlock.PORTS;
            int slots = Math.min(SweepBlock.PORTS, fabric.ports() - first);
            for (int slot = 0; slot < slots; slot++) {
                block.read(slot, timeMs, Counter.FIRST_SET_BITS, Quality.CLEAN);
            }
            for (int id = 0; id < Counter.FIRST_SET_COUNT; id++) {
                for (int slot = 0; slot < slots; slot++) {
                    block.setTotal(id, slot, fabric.total(first + slot, id));
                }
            }
            blocks.add(block.build());
        }
        return blocks;
    }
}
