package org.fabtally.storage.archive;

import java.io.IOException;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.archive.Database.Item;
import org.fabtally.storage.window.Position;
import org.fabtally.storage.window.Span;

/** Ends an archive at the end of one of its windows. No notes are left, since only the newest are kept. */
public final class Truncation {
    private Truncation() {}

    /**
     * The archive must have taken over its whole journal. Durable on return.
     *
     * @param lastMs the last sweep to keep; zero for none
     * @param timing the times at which the rest will be recorded again. First readings move there, as no summed row has them
     */
    public static void after(long lastMs, Archive archive, long lastSegment, LongUnaryOperator timing)
            throws IOException {
        Checkpoint before = archive.catalogue().checkpoint();
        List<Span> spans = archive.catalogue().index(before).all();
        Checkpoint after = new Checkpoint(
                new Position(
                        lastSegment, before.journal().term(), before.journal().sequence()),
                before.ordinals(),
                Math.min(before.lastChangeMs(), lastMs),
                before.changedSinceSnapshot(),
                before.defaultCapBytes(),
                spans.stream()
                        .filter(span -> span.lastMs() == lastMs)
                        .findFirst()
                        .map(archive::lastSweepOf)
                        .orElse(null));
        List<Item> firsts = archive.catalogue().firstsAfter(group -> group.retime(timing));
        archive.writeDurably(0, batch -> {
            for (Span span : spans) {
                if (span.lastMs() > lastMs) {
                    batch.delete(Keys.span(span.tier(), span.lastMs()));
                }
            }
            for (byte kind : Keys.TIMED_KINDS) {
                batch.deleteRange(Keys.timed(kind, lastMs + 1, 0), Keys.endOf(kind));
            }
            for (Item item : firsts) {
                batch.put(item.key(), item.value());
            }
            batch.deleteRange(Keys.startOf(Keys.NOTE), Keys.endOf(Keys.NOTE));
            batch.put(Keys.startOf(Keys.CHECKPOINT), after.toBytes());
        });
        // Records that lie in the future would never expire, and each new file would be merged with theirs.
        for (Tier tier : Tier.ALL) {
            archive.database().erase(Table.of(tier), Keys.part(lastMs + 1, 0), Keys.part(Long.MAX_VALUE, 0));
        }
    }
}
