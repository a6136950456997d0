package org.fabtally.storage.query;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.fabtally.model.Event;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Increases;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.history.Totals;
import org.fabtally.storage.archive.Catalogue;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.codec.Wanted;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Span;
import org.fabtally.storage.window.Window;
import org.jspecify.annotations.Nullable;

/** Answers queries from whatever the store holds at that moment. */
public class StoredHistory implements History {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record PastTopology(byte[] lastChange, Topology topology) {}

    private final Holdings holdings;
    private final Catalogue catalogue;
    private final int vl;
    private final FlagSearch.Months months = new FlagSearch.Months();
    private volatile @Nullable PastTopology lastAsked;

    public StoredHistory(Holdings holdings) {
        this(holdings, Wanted.WHOLE_PORT);
        holdings.forgetWith(this::forgetWhatWasRead);
    }

    private StoredHistory(Holdings holdings, int vl) {
        this.vl = vl;
        this.holdings = holdings;
        this.catalogue = holdings.archive().catalogue();
    }

    private void forgetWhatWasRead() {
        months.forget();
        lastAsked = null;
    }

    @Override
    public Optional<TimeRange> extent() {
        try (View view = holdings.view()) {
            return Optional.ofNullable(view.oldest())
                    .map(oldest ->
                            new TimeRange(oldest.firstMs(), view.contents().lastSweepMs()));
        }
    }

    @Override
    public Topology topology() {
        return holdings.contents().present().topology();
    }

    @Override
    public Topology topologyAt(long timeMs) {
        Contents contents = holdings.contents();
        if (timeMs >= contents.present().lastChangeMs()) {
            return contents.present().topology();
        }
        byte[] lastChange = catalogue.lastChange(timeMs, contents.checkpoint());
        PastTopology archived = lastAsked;
        if (archived == null || !Arrays.equals(archived.lastChange(), lastChange)) {
            archived = new PastTopology(
                    lastChange, Topology.EMPTY.apply(catalogue.changesUpTo(timeMs, contents.checkpoint())));
            lastAsked = archived;
        }
        List<TopologyChange> since = recentChanges(contents)
                .filter(change -> change.timeMs() <= timeMs)
                .toList();
        return since.isEmpty() ? archived.topology() : archived.topology().apply(since);
    }

    @Override
    public List<TopologyChange> topologyChanges(TimeRange range) {
        Contents contents = holdings.contents();
        List<TopologyChange> changes = catalogue.changes(range.fromMs(), range.toMs(), contents.checkpoint());
        recentChanges(contents)
                .filter(change -> change.timeMs() > range.fromMs() && change.timeMs() <= range.toMs())
                .forEach(changes::add);
        return changes;
    }

    private static Stream<Entry> recentEntries(Contents contents) {
        return contents.journal().stream().flatMap(logged -> logged.entries().stream());
    }

    private static Stream<TopologyChange> recentChanges(Contents contents) {
        return Stream.concat(
                recentEntries(contents).flatMap(entry -> entry.changes().stream()),
                contents.present().unstoredChanges().stream());
    }

    @Override
    public void sweeps(TimeRange range, Consumer<SweepInfo> each) {
        try (View view = holdings.view()) {
            for (Window window : view.cover(Math.max(0, range.fromMs()) - 1, range.toMs(), span -> false)) {
                view.doneBefore(window.span().lastMs());
                List<SweepInfo> sweeps = new ArrayList<>();
                try {
                    sweeps.addAll(window.sweeps());
                } catch (DamageException e) {
                    view.found(window.span(), e);
                }
                sweeps.removeIf(sweep -> sweep.timeMs() < range.fromMs() || sweep.timeMs() > range.toMs());
                sweeps.forEach(each);
            }
        }
    }

    @Override
    public void events(TimeRange range, Consumer<Event> each) {
        Contents contents = holdings.contents();
        Deque<Event> recent = new ArrayDeque<>();
        Stream.concat(recentEntries(contents).flatMap(entry -> entry.events().stream()), contents.waiting().stream())
                .filter(event -> event.timeMs() >= range.fromMs() && event.timeMs() <= range.toMs())
                .sorted(Comparator.comparingLong(Event::timeMs))
                .forEachOrdered(recent::add);
        catalogue.events(range.fromMs(), range.toMs(), contents.checkpoint(), event -> {
            while (!recent.isEmpty() && recent.getFirst().timeMs() < event.timeMs()) {
                each.accept(recent.removeFirst());
            }
            each.accept(event);
        });
        recent.forEach(each);
    }

    @Override
    public Totals totalsAt(long timeMs, BitSet ports, long counters) {
        try (View view = holdings.view().ofVl(vl)) {
            Sweep unstored = view.contents().present().unstored();
            unstored = unstored == null || vl == Wanted.WHOLE_PORT ? unstored : unstored.ofVl(vl);
            boolean live = unstored != null && timeMs >= unstored.info().timeMs();
            Point point =
                    unstored != null && live ? Point.of(unstored, counters, null) : Point.at(view, timeMs, counters);
            // Within the very first minute or hour, the last point is the moment before the first sweep.
            Span oldest = point.timeMs == 0 ? view.oldest() : null;
            long answeredMs = oldest == null ? point.timeMs : Math.min(timeMs, oldest.firstMs() - 1);
            return new StoredTotals(point, answeredMs, live, ports, counters, new Row());
        }
    }

    @Override
    public Increases increases(TimeRange range, BitSet ports, long counters) {
        try (View view = holdings.view().ofVl(vl)) {
            return new StoredIncreases(view, range, ports, counters);
        }
    }

    @Override
    public Map<Integer, Quality> qualityOver(TimeRange range, BitSet ports) {
        try (View view = holdings.view()) {
            return new FlagSearch(view, months, range, ports).run();
        }
    }

    @Override
    public Readings readings(TimeRange range, long stepMs, BitSet ports, long counters, boolean withPeaks) {
        if (stepMs < 0) {
            throw new IllegalArgumentException("negative step: " + stepMs);
        }
        return new Cursor(holdings.view().ofVl(vl), range, stepMs, ports, counters, withPeaks);
    }

    @Override
    public int vls() {
        if (topology().fabric().vlCounterBits() == 0) {
            return 0;
        }
        try (View view = holdings.view()) {
            return Point.vlsIn(view);
        }
    }

    @Override
    public History ofVl(int other) {
        return new StoredHistory(holdings, other);
    }
}
