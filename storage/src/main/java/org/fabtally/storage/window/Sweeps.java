package org.fabtally.storage.window;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.fabtally.model.Counter;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.VirtualLanes;
import org.fabtally.storage.codec.GroupState;

/** Puts decoded groups together again as a sweep. */
public final class Sweeps {
    private Sweeps() {}

    /**
     * @param unread the groups whose ports count as not read
     * @param timing gives the time that each stored read time stands for
     */
    public static Sweep of(SweepInfo info, List<GroupState> groups, BitSet unread, LongUnaryOperator timing) {
        List<SweepBlock> blocks = new ArrayList<>();
        for (int first = 0; first < groups.size(); first += GroupState.GROUPS_PER_BLOCK) {
            SweepBlock.Builder block = SweepBlock.EMPTY.next();
            for (int group = first; group < first + GroupState.GROUPS_PER_BLOCK; group++) {
                GroupState state = groups.get(group);
                int firstSlot = GroupState.firstSlotOf(group);
                fill(block, firstSlot, state, unread.get(group), timing);
                for (int vl = 0; vl < VirtualLanes.LIMIT; vl++) {
                    GroupState ofVl = state.ofVl(vl);
                    if (ofVl != null) {
                        fill(block.ofVl(vl), firstSlot, ofVl, unread.get(group), timing);
                    }
                }
            }
            blocks.add(block.build());
        }
        return new Sweep(info, List.copyOf(blocks));
    }

    private static void fill(
            SweepBlock.Builder block, int firstSlot, GroupState state, boolean unread, LongUnaryOperator timing) {
        for (long rest = state.known(); rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            long readAtMs = timing.applyAsLong(state.readAtMs(slot));
            if (!unread && (state.read() >>> slot & 1) != 0) {
                block.read(firstSlot + slot, readAtMs, state.supported(slot), state.qualities()[slot]);
            } else {
                block.carry(firstSlot + slot, readAtMs, state.supported(slot));
            }
            for (int id = 0; id < Counter.COUNT; id++) {
                block.setTotal(id, firstSlot + slot, state.totals(id)[slot]);
            }
        }
    }
}
