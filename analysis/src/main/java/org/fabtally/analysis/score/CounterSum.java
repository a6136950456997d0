package org.fabtally.analysis.score;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.model.Counter;

/** The increase of one counter, or of several of one unit added up. */
public record CounterSum(String label, List<Counter> summed) implements Measure {
    @Override
    public Unit unit() {
        return Unit.valueOf(summed.get(0).unit().name());
    }

    @Override
    public long ownCounters() {
        return Counter.bitsOf(summed);
    }

    @Override
    public long farCounters() {
        return 0;
    }

    @Override
    public double of(Activity activity, int portId) {
        double sum = Double.NaN;
        for (Counter counter : summed) {
            double increase = activity.increase(portId, counter);
            if (!Double.isNaN(increase)) {
                sum = Double.isNaN(sum) ? increase : sum + increase;
            }
        }
        return sum;
    }

    /** Stops at the largest unsigned number rather than wrapping. */
    @Override
    public Number exactly(Activity activity, int portId) {
        long sum = 0;
        for (Counter counter : summed) {
            if (activity.increases().has(portId, counter)) {
                long next = sum + activity.increases().increase(portId, counter);
                sum = Long.compareUnsigned(next, sum) < 0 ? -1 : next;
            }
        }
        return unsigned(sum);
    }

    @Override
    public List<Part> parts(Activity activity, int portId) {
        List<Part> parts = new ArrayList<>();
        for (Counter counter : summed) {
            double increase = activity.increase(portId, counter);
            if (summed.size() > 1 && increase > 0) {
                parts.add(new Part(counter.label(), false, count(activity, portId, counter), increase));
            }
        }
        return parts;
    }

    @Override
    public boolean isApproximate(Activity activity, int portId) {
        return false;
    }

    static Number count(Activity activity, int portId, Counter counter) {
        return unsigned(activity.increases().increase(portId, counter));
    }

    private static Number unsigned(long bits) {
        return bits >= 0 ? Long.valueOf(bits) : new BigInteger(Long.toUnsignedString(bits));
    }
}
