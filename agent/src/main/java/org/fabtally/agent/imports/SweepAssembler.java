package org.fabtally.agent.imports;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.Recording;

/** Turns the rows that share a time into a sweep. */
final class SweepAssembler {
    private final FileFabric fabric;
    private List<SweepBlock> blocks = List.of();

    SweepAssembler(FileFabric fabric) {
        this.fabric = fabric;
    }

    Recording assemble(long sweepId, long timeMs, int portsRead) {
        List<TopologyChange> changes = fabric.takeChanges(timeMs);
        List<FilePort> ports = fabric.portsById();
        List<SweepBlock> next = new ArrayList<>();
        for (int first = 0; first < ports.size(); first += SweepBlock.PORTS) {
            SweepBlock.Builder block =
                    (next.size() < blocks.size() ? blocks.get(next.size()) : SweepBlock.EMPTY).next();
            int slots = Math.min(SweepBlock.PORTS, ports.size() - first);
            for (int slot = 0; slot < slots; slot++) {
                FilePort port = ports.get(first + slot);
                if (port.sweepId == sweepId) {
                    copy(port, block, slot);
                }
            }
            next.add(block.build());
        }
        blocks = List.copyOf(next);
        SweepInfo info = new SweepInfo(sweepId, timeMs, 0, 0, portsRead, 0, 0, SweepInfo.Latency.NONE);
        return new Recording(changes, new Sweep(info, blocks), List.of(), Map.of());
    }

    private static void copy(FilePort port, SweepBlock.Builder block, int slot) {
        block.read(slot, port.readAtMs, port.supported, port.quality);
        for (long left = port.risen; left != 0; left &= left - 1) {
            int id = Long.numberOfTrailingZeros(left);
            block.setTotal(id, slot, port.totals[id]);
        }
    }
}
