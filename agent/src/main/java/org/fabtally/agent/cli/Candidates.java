package org.fabtally.agent.cli;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.fabtally.agent.query.Measures;
import org.fabtally.agent.query.top.TopQuery;
import org.fabtally.model.Counter;

/** What a shell offers for options' values. */
final class Candidates {
    private Candidates() {}

    static final class Counters implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(Counter.ALL.stream().map(Counter::label), Stream.of("errors"))
                    .iterator();
        }
    }

    static final class Rankings implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            List<String> names = new ArrayList<>(Measures.names());
            names.addAll(TopQuery.SELECTORS);
            new Counters().forEach(names::add);
            return names.iterator();
        }
    }

    static final class Formats implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return List.of("table", "json", "csv").iterator();
        }
    }
}
