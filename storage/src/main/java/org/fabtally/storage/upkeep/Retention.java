package org.fabtally.storage.upkeep;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.fabtally.model.Event;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.archive.Archive;
import org.fabtally.storage.archive.Index;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Layout;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.query.Contents;
import org.fabtally.storage.query.Holdings;
import org.fabtally.storage.window.Span;

/** Drops what is too old or does not fit. Nothing goes before it is summed into the next tier. Keeper's thread only. */
public final class Retention {
    private static final long DAY_MS = 86_400_000;

    private final Holdings holdings;
    private final Archive archive;
    private final StoreSettings settings;
    private final Layout layout;
    private long heldBackBytes;
    private long warnedAtMs = Long.MIN_VALUE;
    private long forgottenBeforeMs = Long.MIN_VALUE;

    Retention(Holdings holdings, StoreSettings settings, Layout layout) {
        this.holdings = holdings;
        this.archive = holdings.archive();
        this.settings = settings;
        this.layout = layout;
    }

    public static long capBytes(Contents contents, StoreSettings settings) {
        return settings.diskCapBytes() > 0
                ? settings.diskCapBytes()
                : contents.checkpoint().defaultCapBytes();
    }

    /** What is not summed cannot be dropped, so a tier's windows are summed early when they take much of the cap. */
    long dueUpToMs(Tier tier) {
        Contents contents = holdings.contents();
        long bytes = Tiers.unsummed(contents.index(), tier).stream()
                .mapToLong(Span::bytes)
                .sum();
        return bytes > capBytes(contents, settings) / 4 ? Long.MAX_VALUE : expiredUpToMs(tier);
    }

    private long expiredUpToMs(Tier tier) {
        return Ages.expiredUpToMs(holdings.contents(), settings, tier);
    }

    void apply() throws IOException {
        Index before = holdings.contents().index();
        Index kept = before;
        for (Tier tier : Tier.ALL) {
            long expiredMs = expiredUpToMs(tier);
            int count = 0;
            for (int more = unitAt(kept, tier, 0); more > 0; more = unitAt(kept, tier, count)) {
                if (kept.spans(tier).get(count + more - 1).lastMs() > expiredMs) {
                    break;
                }
                count += more;
            }
            kept = count == 0 ? kept : kept.withoutOldest(tier, count);
        }
        Index after = underCap(kept);
        boolean changed = forgetOldEvents(after);
        for (Tier tier : Tier.ALL) {
            List<Span> spans = before.spans(tier);
            List<Span> dropped =
                    spans.subList(0, spans.size() - after.spans(tier).size());
            if (!dropped.isEmpty()) {
                // Finest first, so that a crash in between leaves no window without its parent.
                archive.catalogue().remove(dropped);
                heldBackBytes += dropped.stream().mapToLong(Span::bytes).sum();
                changed = true;
            }
        }
        if (changed) {
            archive.flush();
            holdings.update(contents -> contents.withIndex(after));
        }
        deleteFiles(after);
    }

    /** How many windows from this one on must go together: all that share its parent. Zero if it has to stay. */
    private int unitAt(Index index, Tier tier, int at) {
        List<Span> spans = index.spans(tier);
        if (at >= spans.size()) {
            return 0;
        }
        Span span = spans.get(at);
        if (tier != Tier.RAW && index.countUpTo(Tier.ALL.get(tier.ordinal() - 1), span.lastMs()) > 0) {
            return 0;
        }
        if (tier == Tier.HOUR) {
            return span.lastMs() < holdings.contents().checkpoint().lastSweepMs() ? 1 : 0;
        }
        Span parent = Tiers.parentOf(span, index);
        return parent == null ? 0 : index.countUpTo(tier, parent.lastMs()) - at;
    }

    private Index underCap(Index index) throws IOException {
        Contents contents = holdings.contents();
        long capBytes = capBytes(contents, settings);
        long excess = archive.catalogueBytes()
                + contents.journal().stream().mapToLong(Logged::bytes).sum()
                + Tier.ALL.stream().mapToLong(index::bytes).sum()
                - capBytes;
        if (excess <= 0) {
            return index;
        }
        Index kept = index;
        String outcome = "nothing more can be dropped";
        for (Tier tier : Tier.ALL) {
            int count = 0;
            for (int more = unitAt(kept, tier, 0); more > 0 && excess > 0; more = unitAt(kept, tier, count)) {
                List<Span> unit = kept.spans(tier).subList(count, count + more);
                excess -= unit.stream().mapToLong(Span::bytes).sum();
                count += more;
                outcome = "the " + tier.label() + " tier was dropped up to "
                        + Instant.ofEpochMilli(unit.get(more - 1).lastMs()) + ", ahead of its retention";
            }
            kept = kept.withoutOldest(tier, count);
            // What is about to become droppable must not cost a coarser tier its past.
            excess -= tier == Tier.RAW ? sealedBytes(contents) : 0;
            excess -= dueUpToMs(tier) == Long.MAX_VALUE ? kept.bytes(tier) : 0;
        }
        if (warnedAtMs < contents.lastSweepMs() - DAY_MS) {
            warnedAtMs = contents.lastSweepMs();
            holdings.announce(
                    Event.Kind.DISK_CAP_REACHED,
                    "The history has reached its disk cap of " + Disk.format(capBytes) + ": " + outcome
                            + ". Raise the cap, or shorten a retention.");
        }
        return kept;
    }

    private static long sealedBytes(Contents contents) {
        return contents.journal().stream()
                .filter(Logged::sealed)
                .mapToLong(Logged::bytes)
                .sum();
    }

    /** Once a day at most, since each deletion slows the catalogue until it is compacted. */
    private boolean forgetOldEvents(Index kept) throws IOException {
        long oldestMs = kept.all().stream().mapToLong(Span::startMs).min().orElse(0);
        long beforeMs = Math.min(expiredUpToMs(Tier.HOUR), oldestMs);
        if (beforeMs - DAY_MS < forgottenBeforeMs) {
            return false;
        }
        forgottenBeforeMs = beforeMs;
        return archive.catalogue().forgetBefore(beforeMs);
    }

    /** A running query keeps the files that it will need, unless that would put recording at risk. */
    private void deleteFiles(Index index) throws IOException {
        long freeBytes = Disk.freeBytes(layout.root());
        boolean pressed = heldBackBytes > freeBytes - settings.freeFloorBytes();
        boolean heldBack = false;
        for (Tier tier : Tier.ALL) {
            List<Span> spans = index.spans(tier);
            long keptMs = spans.isEmpty() ? Long.MAX_VALUE : spans.get(0).lastMs();
            long neededMs = pressed ? keptMs : Math.min(keptMs, holdings.oldestInUse(tier));
            archive.deleteBefore(tier, neededMs);
            heldBack |= neededMs < keptMs;
        }
        heldBackBytes = heldBack ? heldBackBytes : 0;
    }
}
