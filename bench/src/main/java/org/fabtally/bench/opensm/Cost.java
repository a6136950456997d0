package org.fabtally.bench.opensm;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.fabtally.bench.store.Scorecard;

/**
 * What one sweep or one discovery took.
 *
 * @param cpuSeconds user and system time of the whole process
 * @param requests how many the simulator read meanwhile
 */
record Cost(double seconds, double cpuSeconds, double requests) {
    static Cost median(List<Cost> costs) {
        return new Cost(median(costs, Cost::seconds), median(costs, Cost::cpuSeconds), median(costs, Cost::requests));
    }

    private static double median(List<Cost> costs, ToDoubleFunction<Cost> figure) {
        return median(costs.stream().mapToDouble(figure).toArray());
    }

    static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    @Override
    public String toString() {
        return Scorecard.figure("%.3f s, %.2f s of CPU", seconds, cpuSeconds);
    }
}
