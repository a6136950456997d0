package org.fabtally.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.model.history.Tier;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.StoreStatus.Reach;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.query.Contents;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Span;
import org.jspecify.annotations.Nullable;

/** Works out a store's status. */
final class Survey {
    private static final long DAY_MS = 86_400_000;

    private Survey() {}

    static StoreStatus of(Contents contents, StoreSettings settings, Layout layout, @Nullable String pausedBecause)
            throws IOException {
        long journalBytes = contents.journal().stream().mapToLong(Logged::bytes).sum();
        return new StoreStatus(
                Disk.sizeOf(layout.history()) + journalBytes,
                growthPerDay(contents, settings),
                Retention.capBytes(contents, settings),
                Disk.freeBytes(layout.root()),
                reach(contents, settings),
                pausedBecause,
                contents.journal().stream().mapToInt(log -> log.rows().size()).sum(),
                journalBytes);
    }

    static List<Reach> reach(Contents contents, StoreSettings settings) {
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
            reaches.add(new Reach(tier, range, contents.index().bytes(tier), settings.retention(tier)));
        }
        return reaches;
    }

    private static long growthPerDay(Contents contents, StoreSettings settings) {
        if (contents.index().all().isEmpty()) {
            return contents.journal().stream()
                    .filter(logged -> logged.rows().size() > 1)
                    .mapToLong(Survey::growthPerDay)
                    .max()
                    .orElse(0);
        }
        double perMs = 0;
        for (Tier tier : Tier.ALL) {
            List<Span> spans = contents.index().spans(tier);
            if (!spans.isEmpty()
                    && contents.lastSweepMs() - spans.get(0).firstMs()
                            < settings.retention(tier).toMillis()) {
                perMs += recentBytesPerMs(spans.subList(Math.max(0, spans.size() - 10), spans.size()));
            }
        }
        return (long) (perMs * DAY_MS);
    }

    /** Until the first window closes. The records are counted, since the file's own overhead does not grow. */
    private static long growthPerDay(Logged logged) {
        long elapsedMs =
                logged.lastMs() - Entry.sweepsOf(logged.entries()).get(0).timeMs();
        return (long) ((double) logged.bytesAfterFirstSweep() * DAY_MS / elapsedMs);
    }

    private static double recentBytesPerMs(List<Span> spans) {
        long bytes = 0;
        long coveredMs = 0;
        for (Span span : spans) {
            // The time before a window's first sweep is left out if the agent was away.
            long ownMs = span.lastMs() - span.firstMs();
            long beforeMs = span.firstMs() - span.startMs();
            if (ownMs > 0 || span.startMs() > 0) {
                bytes += span.bytes();
                coveredMs += ownMs + (beforeMs <= ownMs || ownMs == 0 ? beforeMs : 0);
            }
        }
        return coveredMs == 0 ? 0 : (double) bytes / coveredMs;
    }
}
