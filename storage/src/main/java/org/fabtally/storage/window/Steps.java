package org.fabtally.storage.window;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.window.GroupWalk.Stretch;

/** Cuts the rows of consecutive windows into steps. A window that is coarser than the step keeps its own spacing. */
public final class Steps {
    private final Deque<Window> windows;
    private final long afterMs;
    private final long upToMs;
    private final long stepMs;
    private final DamageListener damage;
    private List<Stretch> stretches = List.of();
    private int nextRow = -1;
    private long timeMs;
    private long previousMs;
    private boolean followsDamage;

    public Steps(Collection<Window> windows, long afterMs, long upToMs, long stepMs, DamageListener damage) {
        this.windows = new ArrayDeque<>(windows);
        this.afterMs = afterMs;
        this.upToMs = upToMs;
        this.stepMs = stepMs;
        this.damage = damage;
    }

    public boolean next() {
        stretches = new ArrayList<>();
        followsDamage = false;
        long endMs = 0;
        long spacingMs = 0;
        while (!windows.isEmpty()) {
            Window window = windows.getFirst();
            try {
                nextRow = nextRow < 0 ? window.rowsUpTo(afterMs) : nextRow;
            } catch (DamageException e) {
                if (!stretches.isEmpty() && window.span().lastMs() >= endMs) {
                    // The gap belongs to the next step.
                    break;
                }
                damage.found(window.span(), e);
                followsDamage = true;
                windows.removeFirst();
                continue;
            }
            long[] timesMs = window.timesMs();
            if (nextRow == timesMs.length) {
                windows.removeFirst();
                nextRow = -1;
                continue;
            }
            long ownSpacingMs = Math.max(stepMs, window.span().resolutionMs());
            if (stretches.isEmpty()) {
                spacingMs = ownSpacingMs;
                endMs = Math.min(upToMs, Span.stepEnd(timesMs[nextRow], spacingMs));
                previousMs = nextRow == 0 ? window.span().startMs() : timesMs[nextRow - 1];
            }
            if (timesMs[nextRow] > endMs || ownSpacingMs != spacingMs) {
                break;
            }
            int endRow = window.rowsUpTo(endMs);
            stretches.add(new Stretch(window, nextRow, endRow));
            timeMs = timesMs[endRow - 1];
            nextRow = endRow;
        }
        return !stretches.isEmpty();
    }

    public List<Stretch> stretches() {
        return stretches;
    }

    /** The time of the step's last row. */
    public long timeMs() {
        return timeMs;
    }

    /** The time of the row before the step's first. */
    public long previousMs() {
        return previousMs;
    }

    /** Whether a whole window was lost in or just before this step. */
    public boolean followsDamage() {
        return followsDamage;
    }
}
