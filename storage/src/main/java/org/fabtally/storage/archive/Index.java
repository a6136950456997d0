package org.fabtally.storage.archive;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.fabtally.model.history.Tier;
import org.fabtally.storage.window.Span;
import org.jspecify.annotations.Nullable;

/**
 * The stored windows of each tier, oldest first. Immutable.
 *
 * <p>They form trees: a summed window covers whole windows of the tier below, and those expire together. So any time
 * has one finest window, and changing tier never splits a row.
 */
public final class Index {
    public static final Index EMPTY = of(List.of());

    private final List<List<Span>> tiers;

    private Index(List<List<Span>> tiers) {
        this.tiers = tiers;
    }

    static Index of(List<Span> oldestFirst) {
        return new Index(Tier.ALL.stream()
                .map(tier ->
                        oldestFirst.stream().filter(span -> span.tier() == tier).toList())
                .toList());
    }

    public List<Span> spans(Tier tier) {
        return tiers.get(tier.ordinal());
    }

    public List<Span> all() {
        return tiers.stream().flatMap(List::stream).toList();
    }

    public long bytes(Tier tier) {
        return spans(tier).stream().mapToLong(Span::bytes).sum();
    }

    public Index with(Span span) {
        List<Span> spans = new ArrayList<>(spans(span.tier()));
        spans.add(countUpTo(span.tier(), span.lastMs()), span);
        return replacing(span.tier(), spans);
    }

    public Index withoutOldest(Tier tier, int count) {
        return replacing(tier, spans(tier).subList(count, spans(tier).size()));
    }

    private Index replacing(Tier tier, List<Span> spans) {
        List<List<Span>> changed = new ArrayList<>(tiers);
        changed.set(tier.ordinal(), List.copyOf(spans));
        return new Index(changed);
    }

    /** How many of a tier's windows end at or before a time. */
    public int countUpTo(Tier tier, long timeMs) {
        List<Span> spans = spans(tier);
        int low = 0;
        int high = spans.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (spans.get(middle).lastMs() <= timeMs) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** The tier's first window that ends at or after a time. */
    public @Nullable Span ceiling(Tier tier, long timeMs) {
        int at = countUpTo(tier, timeMs - 1);
        return at < spans(tier).size() ? spans(tier).get(at) : null;
    }

    public boolean has(Tier tier, long lastMs) {
        Span span = ceiling(tier, lastMs);
        return span != null && span.lastMs() == lastMs;
    }

    /**
     * Windows that cover the time after one moment and up to another, once and in order.
     *
     * @param suffices whether a summed window will do although finer ones survive
     */
    public List<Span> cover(long afterMs, long upToMs, Predicate<Span> suffices) {
        List<Span> found = new ArrayList<>();
        cover(Tier.ALL.size() - 1, afterMs, upToMs, suffices, found);
        return found;
    }

    private void cover(int level, long afterMs, long upToMs, Predicate<Span> suffices, List<Span> found) {
        if (level < 0 || afterMs >= upToMs) {
            return;
        }
        List<Span> spans = tiers.get(level);
        long doneMs = afterMs;
        for (int i = countUpTo(Tier.ALL.get(level), afterMs); i < spans.size(); i++) {
            Span span = spans.get(i);
            if (span.startMs() >= upToMs) {
                break;
            }
            if (!span.summed() || suffices.test(span) || !has(Tier.ALL.get(level - 1), span.lastMs())) {
                cover(level - 1, doneMs, span.startMs(), suffices, found);
                found.add(span);
                doneMs = span.lastMs();
            }
        }
        cover(level - 1, doneMs, upToMs, suffices, found);
    }
}
