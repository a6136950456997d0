package org.fabtally.storage.inspect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.journal.Logged;
import org.fabtally.storage.query.Contents;
import org.fabtally.storage.query.View;
import org.fabtally.storage.upkeep.Ages;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Span;
import org.fabtally.storage.window.Window;
import org.jspecify.annotations.Nullable;

/** Works out what a day adds, at today's interval and with today's ports. */
final class Growth {
    private static final long DAY_MS = 86_400_000;
    private static final int SWEEPS_MIN = 10;
    private static final int WINDOWS_MAX = 10;

    /** How fast single sweeps fill the tier that they go to. */
    private record Pace(Tier home, double bytesPerMs) {}

    private Growth() {}

    /** Empty until there are enough sweeps to tell. */
    static OptionalLong bytesPerDay(View view, StoreSettings settings) {
        Contents contents = view.contents();
        Pace pace = paceOfWindows(view);
        pace = pace != null ? pace : paceOfJournal(contents);
        if (pace == null) {
            return OptionalLong.empty();
        }
        double perMs = 0;
        for (Tier tier : Tier.ALL.subList(pace.home().ordinal(), Tier.ALL.size())) {
            List<Span> spans = contents.index().spans(tier);
            if (spans.isEmpty() || spans.get(0).firstMs() > Ages.expiredUpToMs(contents, settings, tier)) {
                perMs += tier == pace.home() ? pace.bytesPerMs() : bytesPerMs(newest(spans, true));
            }
        }
        return OptionalLong.of((long) (perMs * DAY_MS));
    }

    private static List<Span> newest(List<Span> spans, boolean summed) {
        return spans.stream()
                .filter(span -> span.summed() == summed)
                .sorted(Comparator.comparingLong(Span::lastMs).reversed())
                .limit(WINDOWS_MAX)
                .toList();
    }

    /** From the closed windows since the interval or the fabric's size last changed. */
    private static @Nullable Pace paceOfWindows(View view) {
        List<Span> recent = newest(view.contents().index().all(), false);
        if (recent.isEmpty()) {
            return null;
        }
        List<Window> journal = view.journal();
        Window latest = journal.isEmpty() ? view.window(recent.get(0)) : journal.get(journal.size() - 1);
        List<Span> alike = new ArrayList<>();
        int sweeps = 0;
        try {
            long intervalMs = latest.sweeps().get(0).intervalMs();
            for (Span span : recent) {
                List<SweepInfo> own = view.window(span).sweeps();
                if (own.get(0).intervalMs() != intervalMs
                        || span.groups() != latest.span().groups()) {
                    break;
                }
                alike.add(span);
                sweeps += own.size();
            }
        } catch (DamageException ignored) {
            // An estimate does without what it cannot read. Queries and verify report the damage.
        }
        return sweeps < SWEEPS_MIN ? null : new Pace(alike.get(0).tier(), bytesPerMs(alike));
    }

    /** The records are counted, since the file's own overhead does not grow. */
    private static @Nullable Pace paceOfJournal(Contents contents) {
        if (contents.journal().isEmpty()) {
            return null;
        }
        Logged logged = contents.journal().get(contents.journal().size() - 1);
        List<SweepInfo> sweeps = Entry.sweepsOf(logged.entries());
        if (sweeps.size() < SWEEPS_MIN) {
            return null;
        }
        Tier home = Tier.RAW;
        for (Tier tier : Tier.ALL) {
            home = sweeps.get(0).intervalMs() >= tier.resolutionMs() ? tier : home;
        }
        long elapsedMs = logged.lastMs() - sweeps.get(0).timeMs();
        return new Pace(home, (double) logged.bytesAfterFirstSweep() / elapsedMs);
    }

    private static double bytesPerMs(List<Span> spans) {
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
