package org.fabtally.storage.query;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.fabtally.model.Event;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.VerifyReport.Damage;
import org.fabtally.storage.archive.Archive;
import org.fabtally.storage.archive.Catalogue;
import org.fabtally.storage.archive.Checkpoint;
import org.fabtally.storage.archive.Index;
import org.fabtally.storage.files.Layout;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.journal.Recovery;
import org.fabtally.storage.window.Entry;

/** What a directory was found to hold. Finding that out writes nothing, so an agent and a reader do it alike. */
public record Opened(Holdings holdings, Recovery recovery, List<Damage> journalDamage) {
    public static Opened read(Archive archive, Layout layout, StoreSettings settings) throws IOException {
        Catalogue catalogue = archive.catalogue();
        Checkpoint checkpoint = catalogue.checkpoint();
        Index index = catalogue.index(checkpoint);
        Topology archived = Topology.EMPTY.apply(catalogue.changesUpTo(Long.MAX_VALUE, checkpoint));
        Recovery recovery = new Recovery(layout.journal(), checkpoint.journal(), checkpoint.lastSweepMs(), archived);
        long lastChangeMs = recovery.logged().stream()
                .flatMap(logged -> logged.entries().stream())
                .flatMap(entry -> entry.changes().stream())
                .mapToLong(TopologyChange::timeMs)
                .reduce(checkpoint.lastChangeMs(), Math::max);
        Contents.Present present = new Contents.Present(recovery.topology(), lastChangeMs, List.of(), null, null);
        Contents contents = new Contents(checkpoint, index, recovery.logged(), present, List.of());
        Holdings holdings = new Holdings(archive, contents, settings.clock());

        String cause = recovery.damage();
        if (cause == null) {
            return new Opened(holdings, recovery, List.of());
        }
        long lastMs = contents.lastSweepMs();
        String lost = lastMs == 0 ? "what it held is" : "sweeps after " + Instant.ofEpochMilli(lastMs) + " are";
        holdings.announce(
                Event.Kind.DAMAGE_FOUND,
                "The journal is damaged, and " + lost + " lost (" + cause
                        + "). Unless the power was cut, check the disk.");
        TimeRange range = new TimeRange(lastMs, Math.max(lastMs, recovery.lostUpToMs()));
        return new Opened(
                holdings,
                recovery,
                List.of(new Damage("journal", range, present.topology().portCount(), cause)));
    }

    /** Takes the contents afresh from the catalogue. The journal must be empty. */
    public void reload() {
        Catalogue catalogue = holdings.archive().catalogue();
        Checkpoint checkpoint = catalogue.checkpoint();
        Index index = catalogue.index(checkpoint);
        Topology topology = Topology.EMPTY.apply(catalogue.changesUpTo(Long.MAX_VALUE, checkpoint));
        Contents.Present present = new Contents.Present(topology, checkpoint.lastChangeMs(), List.of(), null, null);
        holdings.update(before -> new Contents(
                checkpoint.withDefaultCap(before.checkpoint().defaultCapBytes()),
                index,
                List.of(),
                present,
                before.waiting()));
        holdings.adopt(catalogue.lineage());
    }

    /** The notes in force at the last stored sweep. */
    public Map<Integer, byte[]> notes() {
        return notesAfter(holdings.contents().journal(), holdings.archive().catalogue());
    }

    /** The journal is taken first: replaying entries that have reached the catalogue meanwhile changes nothing. */
    public static Map<Integer, byte[]> notesAfter(List<Logged> journal, Catalogue catalogue) {
        Map<Integer, byte[]> notes = catalogue.notes();
        for (Logged logged : journal) {
            for (Entry entry : logged.entries()) {
                if (entry.forgetsNotes()) {
                    notes.clear();
                }
                notes.putAll(entry.notes());
            }
        }
        return notes;
    }
}
