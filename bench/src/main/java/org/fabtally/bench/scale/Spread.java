package org.fabtally.bench.scale;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** The middle and the largest of some measurements. */
record Spread(double median, double most) {
    static <T> Spread of(List<T> items, ToDoubleFunction<T> measure) {
        double[] sorted = items.stream().mapToDouble(measure).sorted().toArray();
        if (sorted.length == 0) {
            throw new IllegalStateException("Nothing was measured.");
        }
        return new Spread(sorted[sorted.length / 2], sorted[sorted.length - 1]);
    }

    static Spread of(List<Double> values) {
        return of(values, value -> value);
    }
}
