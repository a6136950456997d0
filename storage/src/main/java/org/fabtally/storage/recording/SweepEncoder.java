package org.fabtally.storage.recording;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.codec.ChunkEncoder;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.query.Contents.Latest;
import org.jspecify.annotations.Nullable;

/** Turns each sweep into one more row of every group's chunk. This is the only time that a reading is encoded. */
public final class SweepEncoder {
    public interface Sink {
        /** Groups come in order, four to a block. The bytes are valid during the call. */
        void accept(int group, BitWriter rows) throws IOException;
    }

    private final List<ChunkEncoder> groups = new ArrayList<>();
    /** By group, the flags that each port's next stored reading must carry. */
    private final Map<Integer, Quality[]> owed = new HashMap<>();

    private final Row row = new Row();
    private final BitWriter out = new BitWriter();
    private @Nullable Sweep previous;

    /** Carries on from a stored state, which it takes over. */
    void resume(LastState last) {
        groups.clear();
        last.groups().forEach(state -> groups.add(new ChunkEncoder(state)));
        previous = last.sweep();
        last.damagedGroups().stream().forEach(this::oweGap);
    }

    public static void requireLater(SweepInfo sweep, long lastMs) {
        if (sweep.timeMs() <= lastMs) {
            throw new FabtallyException("A sweep at " + Instant.ofEpochMilli(sweep.timeMs())
                    + " cannot follow one at " + Instant.ofEpochMilli(lastMs)
                    + ". Sweeps must come in time order, and after 1970.");
        }
    }

    public Latest encode(Sweep sweep, boolean opensWindow, Sink sink) throws IOException {
        if (previous != null && sweep.info().id() > previous.info().id() + 1) {
            for (int group = 0; group < groups.size(); group++) {
                oweGap(group);
            }
        }
        while (groups.size() < sweep.blocks().size() * GroupState.GROUPS_PER_BLOCK) {
            groups.add(new ChunkEncoder(new GroupState()));
        }
        List<Quality[]> qualities = new ArrayList<>(groups.size());
        for (int group = 0; group < groups.size(); group++) {
            ChunkEncoder encoder = groups.get(group);
            int firstPortId = group * GroupState.PORTS;
            out.clear();
            if (opensWindow) {
                encoder.writeBase(previous == null ? 0 : previous.info().timeMs(), row, out);
            }
            SweepBlock before = previous == null ? SweepBlock.EMPTY : previous.blockOf(firstPortId);
            SweepBlock block = sweep.blockOf(firstPortId);
            for (int rest = block.vls() | encoder.vls(); rest != 0; rest &= rest - 1) {
                int vl = Integer.numberOfTrailingZeros(rest);
                row.take(block.ofVl(vl), before.ofVl(vl), group, encoder.stateOfVl(vl));
                addOwedFlags(group);
                encoder.writeVlRow(vl, sweep.info().timeMs(), row, false);
            }
            row.take(block, before, group, encoder.state());
            if (!owed.isEmpty()) {
                pay(group);
            }
            encoder.writeRow(sweep.info().timeMs(), row, false, out);
            qualities.add(encoder.state().qualities());
            sink.accept(group, out);
        }
        previous = sweep;
        return new Latest(sweep, qualities);
    }

    /** Remembers the flags of a sweep that is not being stored. */
    void skip(Sweep sweep) {
        for (int portId = 0; portId < sweep.blocks().size() * SweepBlock.PORTS; portId++) {
            Quality flags = sweep.quality(portId);
            if (!flags.isClean()) {
                owe(portId / GroupState.PORTS, portId % GroupState.PORTS, flags);
            }
        }
    }

    private void oweGap(int group) {
        for (long rest = groups.get(group).state().known(); rest != 0; rest &= rest - 1) {
            owe(group, Long.numberOfTrailingZeros(rest), Quality.GAP);
        }
    }

    private void owe(int group, int slot, Quality flags) {
        Quality[] debts = owed.computeIfAbsent(group, key -> {
            Quality[] none = new Quality[GroupState.PORTS];
            Arrays.fill(none, Quality.CLEAN);
            return none;
        });
        debts[slot] = flags.union(debts[slot]);
    }

    /** For a virtual lane, which shares the debts of its port. */
    private void addOwedFlags(int group) {
        Quality[] debts = owed.get(group);
        for (int slot = 0; debts != null && slot < debts.length; slot++) {
            row.addFlags(slot, debts[slot]);
        }
    }

    private void pay(int group) {
        Quality[] debts = owed.get(group);
        if (debts == null) {
            return;
        }
        boolean settled = true;
        for (int slot = 0; slot < debts.length; slot++) {
            if ((row.read() >>> slot & 1) != 0) {
                row.addFlags(slot, debts[slot]);
                debts[slot] = Quality.CLEAN;
            }
            settled &= debts[slot].isClean();
        }
        if (settled) {
            owed.remove(group);
        }
    }
}
