package org.fabtally.storage.query;

import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.window.Firsts;

/** Finds what to count from when a port has a counter at the end of a stretch but not at its start. */
final class Baselines {
    private Baselines() {}

    /** Afterwards {@code start} supports each counter that has an earlier reading to compare with {@code end}. */
    static void complete(
            GroupState start, long startMs, GroupState end, View view, int group, long slots, long counters, Row row) {
        Firsts firsts = null;
        boolean journalRead = false;
        for (long rest = slots; rest != 0; rest &= rest - 1) {
            int slot = Long.numberOfTrailingZeros(rest);
            long startReadAtMs = start.readAtMs(slot);
            long lacking = end.supported(slot) & counters & ~start.supported(slot);
            for (; lacking != 0; lacking &= lacking - 1) {
                int id = Long.numberOfTrailingZeros(lacking);
                firsts = firsts == null ? view.archivedFirsts(group) : firsts;
                if (firsts.readAtMs(id, slot) == 0 && !journalRead) {
                    view.addJournalledFirsts(firsts, group, row);
                    journalRead = true;
                }
                long firstReadAtMs = firsts.readAtMs(id, slot);
                // Totals start afresh if damage has taken all of a port's readings.
                if (firstReadAtMs == 0 || Long.compareUnsigned(firsts.total(id, slot), end.totals(id)[slot]) > 0) {
                    continue;
                }
                if (firstReadAtMs < startReadAtMs) {
                    // It had the counter before, lost it for a while, and kept the total.
                    start.assume(slot, id, start.totals(id)[slot], startReadAtMs);
                } else if (firsts.sweepMs(id, slot) > startMs && firstReadAtMs < end.readAtMs(slot)) {
                    start.assume(slot, id, firsts.total(id, slot), firstReadAtMs);
                }
            }
        }
    }
}
