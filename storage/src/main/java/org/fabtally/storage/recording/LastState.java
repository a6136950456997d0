package org.fabtally.storage.recording;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Recorder.Resumption;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.query.Holdings;
import org.fabtally.storage.query.Opened;
import org.fabtally.storage.query.View;
import org.fabtally.storage.window.Span;
import org.fabtally.storage.window.Sweeps;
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
            return new LastState(
                    info == null ? null : Sweeps.of(info, groups, damaged, timeMs -> timeMs), groups, damaged);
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
}
