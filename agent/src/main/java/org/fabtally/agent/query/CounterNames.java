package org.fabtally.agent.query;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.Counter;

/** Reads lists of counters, in which {@code errors} and {@code all} stand for several. */
public final class CounterNames {
    public static final long ERRORS = Counter.bitsOf(Counter.ALL.stream()
            .filter(counter -> counter.unit() == Counter.Unit.ERRORS)
            .toList());

    private CounterNames() {}

    public static long bitsOf(String list) {
        long bits = 0;
        for (String item : list.split(",", -1)) {
            String name = item.strip();
            bits |= switch (name.toLowerCase(Locale.ROOT)) {
                case "all" -> Counter.ALL_BITS;
                case "errors" -> ERRORS;
                default -> Counter.named(name).orElseThrow(() -> unknown(name)).bit();
            };
        }
        return bits;
    }

    static String label(long bits) {
        return bits == ERRORS
                ? "errors"
                : String.join(
                        " + ", Counter.in(bits).stream().map(Counter::label).toList());
    }

    private static UsageException unknown(String name) {
        List<String> labels = Counter.ALL.stream().map(Counter::label).toList();
        List<String> known = new ArrayList<>(labels);
        known.add("errors");
        Counter.ALL.forEach(counter -> known.add(counter.specificationName()));
        return new UsageException("There is no counter %s. %s"
                .formatted(
                        Spelling.quote(name),
                        Spelling.advice(name, known, "The counters are " + String.join(", ", labels) + ".")));
    }
}
