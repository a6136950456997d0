package org.fabtally.agent.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.FabtallyException;

/** Reads lists of counters, in which {@code errors} and {@code all} stand for several. */
public final class CounterNames {

    private CounterNames() {}

    /** For a list that is read before the kind of fabric is known. */
    public static long bitsOf(String list) {
        return Arrays.stream(FabricKind.values())
                .mapToLong(fabric -> bitsOf(list, fabric))
                .reduce(0, (a, b) -> a | b);
    }

    public static long bitsOf(String list, FabricKind fabric) {
        long bits = 0;
        for (String item : list.split(",", -1)) {
            String name = item.strip();
            bits |= switch (name.toLowerCase(Locale.ROOT)) {
                case "all" -> fabric.columnBits();
                case "errors" -> fabric.errorBits();
                default ->
                    Counter.named(name).orElseThrow(() -> unknown(name, fabric)).bit();
            };
        }
        return bits;
    }

    /** Refuses a counter of the other kind of fabric, whose empty cells would look like ports that lack it. */
    static long bitsOfExisting(String list, FabricKind fabric) {
        long bits = bitsOf(list, fabric);
        long foreign = bits & ~fabric.columnBits();
        if (foreign != 0) {
            throw new FabtallyException("%s has no counter %s. Its counters are %s; errors stands for those of errors."
                    .formatted(fabric.title(), labels(Counter.in(foreign), " or "), labels(fabric.columns(), ", ")));
        }
        return bits;
    }

    private static String labels(List<Counter> counters, String between) {
        return String.join(between, counters.stream().map(Counter::label).toList());
    }

    public static String label(long bits) {
        return Arrays.stream(FabricKind.values()).anyMatch(fabric -> fabric.errorBits() == bits)
                ? "errors"
                : labels(Counter.in(bits), " + ");
    }

    private static UsageException unknown(String name, FabricKind fabric) {
        List<String> labels = fabric.columns().stream().map(Counter::label).toList();
        List<String> known = new ArrayList<>(labels);
        known.add("errors");
        fabric.columns().forEach(counter -> known.add(counter.specificationName()));
        return new UsageException("There is no counter %s. %s"
                .formatted(
                        Spelling.quote(name),
                        Spelling.advice(name, known, "The counters are " + String.join(", ", labels) + ".")));
    }
}
