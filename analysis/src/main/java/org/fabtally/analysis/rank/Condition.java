package org.fabtally.analysis.rank;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.fabtally.analysis.score.Activity;
import org.fabtally.analysis.score.Measure;

/**
 * What a port must pass: all the tests of at least one alternative. A test of something with no source fails.
 *
 * @param alternatives joined by "or", and the tests within one by "and"
 */
public record Condition(List<List<Test>> alternatives) {
    public static final Condition NONE = new Condition(List.of(List.of()));

    /** The longer signs come first, for those who search a text for them. */
    public enum Comparison {
        AT_LEAST(">="),
        AT_MOST("<="),
        ABOVE(">"),
        BELOW("<");

        private final String sign;

        Comparison(String sign) {
            this.sign = sign;
        }

        public static Optional<Comparison> withSign(String sign) {
            return Arrays.stream(values()).filter(one -> one.sign.equals(sign)).findFirst();
        }

        boolean holds(double value, double limit) {
            return switch (this) {
                case AT_LEAST -> value >= limit;
                case AT_MOST -> value <= limit;
                case ABOVE -> value > limit;
                case BELOW -> value < limit;
            };
        }
    }

    /** A measure against a limit. */
    public record Test(Measure measure, Comparison comparison, double limit) {}

    /** Each once, in the order written. */
    public List<Measure> measures() {
        return alternatives.stream()
                .flatMap(List::stream)
                .map(Test::measure)
                .distinct()
                .toList();
    }

    boolean holds(Activity activity, int portId) {
        for (List<Test> tests : alternatives) {
            boolean all = true;
            for (Test test : tests) {
                all = all && test.comparison.holds(test.measure.of(activity, portId), test.limit);
            }
            if (all) {
                return true;
            }
        }
        return false;
    }
}
