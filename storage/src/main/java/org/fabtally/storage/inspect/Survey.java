package org.fabtally.storage.inspect;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.model.history.Tier;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.StoreStatus;
import org.fabtally.storage.StoreStatus.Reach;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Layout;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.query.Contents;
import org.fabtally.storage.query.View;
import org.fabtally.storage.upkeep.Ages;
import org.fabtally.storage.upkeep.Retention;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Span;
import org.jspecify.annotations.Nullable;

/** Works out a store's status. */
public final class Survey {
    private Survey() {}

    public static StoreStatus of(View view, StoreSettings settings, Layout layout, @Nullable String pausedBecause)
            throws IOException {
        Contents contents = view.contents();
        long journalBytes = contents.journal().stream().mapToLong(Logged::bytes).sum();
        return new StoreStatus(
                Disk.sizeOf(layout.history()) + journalBytes,
                Growth.bytesPerDay(view, settings),
                Retention.capBytes(contents, settings),
                Disk.freeBytes(layout.root()),
                reach(contents, settings),
                pausedBecause,
                Ages.clockTrouble(contents, settings.clock()),
                contents.journal().stream().mapToInt(log -> log.rows().size()).sum(),
                journalBytes);
    }

    public static List<Reach> reach(Contents contents, StoreSettings settings) {
        List<Span> spans = contents.index().all();
        long journalFromMs = contents.journal().stream()
                .flatMap(logged -> Entry.sweepsOf(logged.entries()).stream())
                .mapToLong(sweep -> sweep.timeMs())
                .min()
                .orElse(Long.MAX_VALUE);
        List<Reach> reaches = new ArrayList<>();
        for (Tier tier : Tier.ALL) {
            long fromMs = spans.stream()
                    .filter(span -> span.resolutionMs() <= tier.resolutionMs())
                    .mapToLong(Span::firstMs)
                    .reduce(journalFromMs, Math::min);
            TimeRange range = fromMs == Long.MAX_VALUE ? null : new TimeRange(fromMs, contents.lastSweepMs());
            long sharedBytes = spans.stream()
                    .filter(span -> tier == Tier.RAW && span.tier() != tier && !span.summed())
                    .mapToLong(Span::bytes)
                    .sum();
            reaches.add(new Reach(tier, range, contents.index().bytes(tier), sharedBytes, settings.retention(tier)));
        }
        return reaches;
    }
}
