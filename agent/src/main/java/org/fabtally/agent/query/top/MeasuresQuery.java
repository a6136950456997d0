package org.fabtally.agent.query.top;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.query.Listing;
import org.fabtally.agent.query.Measures;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.analysis.score.Category;
import org.fabtally.analysis.score.CounterSum;
import org.fabtally.analysis.score.Measure;
import org.fabtally.analysis.score.Profile;
import org.fabtally.analysis.score.Scorer;
import org.fabtally.analysis.score.Traffic;
import org.fabtally.model.Counter;
import org.fabtally.model.history.Totals;
import org.jspecify.annotations.Nullable;

/** What this fabric's ports can be ranked and mapped by, so that a client needs no list of its own. */
public final class MeasuresQuery implements Query {
    static final List<String> COLUMNS = List.of("name", "kind", "unit", "threshold");

    @Override
    public Set<String> parameters() {
        return Set.of("format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Profile profile = request.source().profile();
        List<Measure> measures = new ArrayList<>(List.of(Traffic.values()));
        Arrays.stream(Category.values())
                .map(profile::scorer)
                .filter(Scorer::isSupported)
                .forEach(measures::add);
        measures.add(Measures.named("errors", request, List.of()));
        BitSet ports = new BitSet();
        ports.set(0, request.history().topology().portCount());
        Totals newest = request.history().totalsAt(request.nowMs(), ports, Counter.ALL_BITS);
        request.history().topology().fabric().counters().stream()
                .filter(counter -> ports.stream().anyMatch(id -> newest.has(id, counter)))
                .forEach(counter -> measures.add(new CounterSum(counter.label(), List.of(counter))));
        Rows rows = Listing.open(request, answer, "What --by takes on this fabric", COLUMNS.toArray(String[]::new));
        measures.forEach(measure -> rows.add(cells(measure)));
        rows.finish();
    }

    static List<@Nullable Object> cells(Measure measure) {
        return Arrays.asList(
                measure.label(),
                measure instanceof Scorer ? "category" : measure instanceof CounterSum ? "counter" : "traffic",
                measure.unit().name().toLowerCase(Locale.ROOT),
                measure instanceof Scorer scorer && scorer.threshold() > 0 ? Long.valueOf(scorer.threshold()) : null);
    }
}
