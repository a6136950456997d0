package org.fabtally.storage.recording;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Counter;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.VirtualLanes;
import org.fabtally.model.history.Recorder.Resumption;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.query.Holdings;
import org.fabtally.storage.query.Opened;
import org.fabtally.storage.query.View;
import org.fabtally.storage.window.Span;
import org.fabtally.storage.window.Window;
import org.jspecify.annotations.Nullable;

/**
 * Every port's last stored reading. A damaged group goes back to the newest window that can be read, in any tier, so
 * no total that a query can still show lies above it.
 */
public record LastState(@Nullable Sweep sweep, List<GroupState> groups, BitSet damagedGroups) {
    /** Where recording left off. The notes are left out if they are doubted, or if damage has taken their totals. */
    public static Resumption resumption(Opened opened, boolean doubtsNotes) {
        LastState last = read(opened.holdings());
        return new Resumption(
                opened.holdings().contents().present().topology(),
                last.sweep(),
                doubtsNotes || !last.damagedGroups().isEmpty() ? Map.of() : opened.notes());
    }

    static LastState read(Holdings holdings) {
        try (View view = holdings.view()) {
            List<Window> windows = new ArrayList<>(view.journal());
            SweepInfo info = view.contents().checkpoint().lastSweep();
            for (Window window : windows) {
                info = window.sweeps().get(window.sweeps().size() - 1);
            }
            view.contents().index().all().forEach(span -> windows.add(view.window(span)));
            windows.sort(Comparator.comparing(
                    Window::span, Comparator.comparingLong(Span::lastMs).reversed()));

            List<GroupState> groups = new ArrayList<>();
            BitSet damaged = new BitSet();
            Row row = new Row();
            for (int group = 0;
                    !windows.isEmpty() && group < windows.get(0).span().groups();
                    group++) {
                groups.add(newestState(windows, group, row, view, damaged));
            }
            return new LastState(info == null ? null : sweepOf(info, groups, damaged), groups, damaged);
        }
    }

    private static GroupState newestState(List<Window> newestFirst, int group, Row row, View view, BitSet damaged) {
        for (Window window : newestFirst) {
            try {
                return window.wholeState(group, window.timesMs().length, row);
            } catch (DamageException e) {
                view.found(window.span(), e);
                damaged.set(group);
            }
        }
        return new GroupState();
    }

    private static Sweep sweepOf(SweepInfo info, List<GroupState> groups, BitSet damaged) {
        List<SweepBlock> blocks = new ArrayList<>();
        for (int first = 0; first < groups.size(); first += GroupState.GROUPS_PER_BLOCK) {
            SweepBlock.Builder block = SweepBlock.EMPTY.next();
            for (int group = first; group < first + GroupState.GROUPS_PER_BLOCK; group++) {
                GroupState state = groups.get(group);
                fill(block, GroupState.firstSlotOf(group), state, damaged.get(group) ? 0 : state.read());
                for (int vl = 0; vl < VirtualLanes.LIMIT; vl++) {
                    GroupState ofVl = state.ofVl(vl);
                    if (ofVl != null) {
                        fill(block.ofVl(vl), GroupState.firstSlotOf(group), ofVl, damaged.get(group) ? 0 : ofVl.read());
                    }
                }
            }
            blocks.add(block.build());
        }
        return new Sweep(info, List.copyOf(blocks));
    }

    private static void fill(SweepBlock.Builder block, int firstSlot, GroupState state, long read) {
        for (long rest = state.known(); rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            if ((read >>> slot & 1) != 0) {
                block.read(firstSlot + slot, state.readAtMs(slot), state.supported(slot), state.qualities()[slot]);
            } else {
                block.carry(firstSlot + slot, state.readAtMs(slot), state.supported(slot));
            }
            for (int id = 0; id < Counter.COUNT; id++) {
                block.setTotal(id, firstSlot + slot, state.totals(id)[slot]);
            }
        }
    }
}
