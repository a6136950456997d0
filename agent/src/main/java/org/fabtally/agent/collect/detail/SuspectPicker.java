package org.fabtally.agent.collect.detail;

import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.analysis.wait.WaitTicks;
import org.fabtally.model.Counter;
import org.fabtally.model.Port;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.Topology;
import org.jspecify.annotations.Nullable;

/** Compares each sweep with the one before. Journal thread only. */
final class SuspectPicker {
    /** Those that a detail attribute can explain. */
    private static final List<Counter> ERRORS = List.of(
            Counter.SYMBOL_ERROR,
            Counter.LINK_ERROR_RECOVERY,
            Counter.RECEIVE_ERRORS,
            Counter.RECEIVE_SWITCH_RELAY_ERRORS,
            Counter.TRANSMIT_DISCARDS,
            Counter.LOCAL_LINK_INTEGRITY_ERRORS,
            Counter.EXCESSIVE_BUFFER_OVERRUN_ERRORS);

    private static final double WAIT_SHARE_MIN = 0.02;

    /** The longest tick known, so that a node whose own is not known yet is suspected too soon rather than too late. */
    private static final int LONGEST_TICK_BYTES = 128;

    /** Every busy port waits a little, so after the first sweeps only so many blocks are looked at each time. */
    private static final int WAIT_BLOCKS_PER_SWEEP = 64;

    private static final int WHOLE_LOOKS = 2;
    private static final int LACKING_TICKS_MAX = 512;

    private @Nullable Sweep before;
    private long looks;

    SuspectPicker(@Nullable Sweep before) {
        this.before = before;
    }

    Suspects pick(Sweep sweep, Topology topology, Map<Long, Integer> tickByNode) {
        WaitTicks ticks = new WaitTicks(tickByNode, LONGEST_TICK_BYTES);
        BitSet erring = new BitSet();
        BitSet waiting = new BitSet();
        Map<Integer, Double> lackingTicks = new HashMap<>();
        int turns = looks < WHOLE_LOOKS ? 1 : sweep.blocks().size() / WAIT_BLOCKS_PER_SWEEP + 1;
        for (int index = 0; index < sweep.blocks().size(); index++) {
            int firstId = index * SweepBlock.PORTS;
            SweepBlock old = before == null ? SweepBlock.EMPTY : before.blockOf(firstId);
            SweepBlock now = sweep.blockOf(firstId);
            ERRORS.forEach(counter -> markRisen(old.column(counter.id()), now.column(counter.id()), firstId, erring));
            for (int slot = 0; index % turns == looks % turns && slot < SweepBlock.PORTS; slot++) {
                int wait = Counter.TRANSMIT_WAIT.id();
                long waited = now.total(wait, slot) - old.total(wait, slot);
                if (waited == 0 || old.readAtMs(slot) == 0) {
                    continue;
                }
                int id = firstId + slot;
                Port port = topology.port(id);
                ticks.share(port.key().guid(), port.rate(), waited, now.readAtMs(slot) - old.readAtMs(slot))
                        .filter(share -> share.value() >= WAIT_SHARE_MIN)
                        .ifPresent(share -> {
                            waiting.set(id);
                            if (share.isApproximate()) {
                                lackingTicks.put(id, waited / port.rate().bytesPerSecond());
                            }
                        });
            }
        }
        before = sweep;
        looks++;
        return new Suspects(sweep.info().timeMs(), erring, waiting, longestFirst(lackingTicks));
    }

    private static void markRisen(long[] old, long[] now, int firstId, BitSet risen) {
        // A column that did not change is the same array.
        for (int slot = 0; old != now && slot < now.length; slot++) {
            if (old[slot] != now[slot]) {
                risen.set(firstId + slot);
            }
        }
    }

    private static List<Integer> longestFirst(Map<Integer, Double> waits) {
        return waits.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(LACKING_TICKS_MAX)
                .map(Map.Entry::getKey)
                .toList();
    }
}
