package org.fabtally.agent.query;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.Dialect;
import org.fabtally.analysis.rank.Condition;
import org.fabtally.analysis.score.Category;
import org.fabtally.analysis.score.CounterSum;
import org.fabtally.analysis.score.Level;
import org.fabtally.analysis.score.Measure;
import org.fabtally.analysis.score.Profile;
import org.fabtally.analysis.score.Traffic;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.FabtallyException;
import org.jspecify.annotations.Nullable;

/** Measures and conditions as users write them, and values as they read them. */
public final class Measures {
    private static final Pattern TEST = Pattern.compile(
            "([\\w, -]{1,400}?) *(>=|<=|>|<) *(\\d{1,20}(?:\\.\\d{0,20})?(?:[eE][+-]?\\d\\d?)?|\\.\\d{1,20}) *([%kKMGT]?)");
    private static final int MOST_TESTS = 32;
    private static final int LONGEST_CONDITION = 2000;

    private Measures() {}

    /** All that are not counters. */
    public static List<String> names() {
        List<String> names = new ArrayList<>();
        List.of(Traffic.values()).forEach(traffic -> names.add(traffic.label()));
        List.of(Category.values()).forEach(category -> names.add(category.label()));
        return names;
    }

    public static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT).replaceAll("[ -]", "_").replace("utilisation", "utilization");
    }

    /** @param alsoKnown other names to offer for a misspelt one */
    public static Measure named(String text, Request request, List<String> alsoKnown) {
        String name = fold(text);
        for (Traffic traffic : Traffic.values()) {
            if (traffic.label().equals(name)) {
                return traffic;
            }
        }
        for (Category category : Category.values()) {
            if (category.label().equals(name)) {
                return scorer(category, request.source().profile());
            }
        }
        List<String> known = new ArrayList<>(names());
        known.addAll(alsoKnown);
        boolean counterLike = text.contains(",")
                || name.matches("errors|all")
                || Counter.named(name).isPresent();
        if (!counterLike) {
            String others = "Besides the counters there are " + String.join(", ", known) + ".";
            request.fabric()
                    .columns()
                    .forEach(counter -> known.addAll(List.of(counter.label(), counter.specificationName())));
            known.add("errors");
            throw new UsageException("There is no counter or category %s. %s"
                    .formatted(Spelling.quote(text), Spelling.advice(text, known, others)));
        }
        FabricKind fabric = request.fabric();
        if (name.equals("errors")) {
            // What healthy links count all day would bury the rest.
            return new CounterSum(
                    name, Counter.in(fabric.errorBits() & ~Dialect.of(fabric).routineErrors()));
        }
        long bits = CounterNames.bitsOfExisting(text, fabric);
        List<Counter> counters = Counter.in(bits);
        if (counters.size() == 1 && counters.get(0).isGauge()) {
            return new Level(counters.get(0));
        }
        if (counters.stream()
                .anyMatch(counter ->
                        counter.isGauge() || counter.unit() != counters.get(0).unit())) {
            throw new UsageException(
                    "--by adds its counters up, so they must count the same thing: bytes, packets or errors.");
        }
        return new CounterSum(CounterNames.label(bits), counters);
    }

    /** "And" binds tighter than "or". */
    public static Condition condition(Request request) {
        List<String> given = request.parameters().all("where");
        if (given.isEmpty()) {
            return Condition.NONE;
        }
        String text = given.get(0).strip();
        if (given.size() > 1 || text.length() > LONGEST_CONDITION || text.split("[<>]", -1).length > MOST_TESTS + 1) {
            throw new UsageException(
                    "Give --where once, with up to %d tests joined by 'and' and 'or'.".formatted(MOST_TESTS));
        }
        List<List<Condition.Test>> alternatives = new ArrayList<>();
        for (String alternative : text.split("(?i)\\bor\\b|\\|\\|", -1)) {
            List<Condition.Test> tests = new ArrayList<>();
            for (String test : alternative.split("(?i)\\band\\b|&&", -1)) {
                tests.add(test(test.strip(), request));
            }
            alternatives.add(tests);
        }
        return new Condition(alternatives);
    }

    /** For JSON and CSV: absent where there is no source. */
    public static @Nullable Double plain(double value) {
        return Double.isFinite(value) ? Double.valueOf(Rates.rounded(value)) : null;
    }

    public static @Nullable String shown(Measure.Unit unit, @Nullable Number value) {
        if (value == null || !Double.isFinite(value.doubleValue())) {
            return null;
        }
        double real = value.doubleValue();
        return switch (unit) {
            case BYTES, PACKETS, ERRORS, TICKS -> Units.amount(Counter.Unit.valueOf(unit.name()), value);
            case BYTES_PER_SECOND -> Units.rate(Counter.Unit.BYTES, real);
            case PACKETS_PER_SECOND -> Units.rate(Counter.Unit.PACKETS, real);
            case LEVEL -> Long.toString(value.longValue());
            case SHARE -> real > 0 && real < 0.0005 ? "<0.1%" : Units.percent(real);
            // Rounded down, so that a score below its threshold never reads as at it.
            case SCORE -> real >= 10 ? Units.grouped(Math.floor(real)) : Units.scaled(real, "");
        };
    }

    private static Measure scorer(Category category, Profile profile) {
        if (!profile.scorer(category).isSupported()) {
            boolean hasTerms = profile.terms().stream().anyMatch(term -> term.category() == category);
            throw new FabtallyException(
                    hasTerms
                            ? "Every weight of %s is set to 0, so it has no score. Raise one under [weights] in the settings."
                                    .formatted(category.label())
                            : "%s is unsupported: %s has no counter for it. Try congestion or wait_share."
                                    .formatted(category.label(), profile.fabric()));
        }
        return profile.scorer(category);
    }

    private static Condition.Test test(String text, Request request) {
        Matcher test = TEST.matcher(text);
        if (!test.matches()) {
            throw new UsageException(
                    "--where cannot read %s. Write tests with >, <, >= or <=, as in 'utilization > 80%% and integrity >= 100'."
                            .formatted(Spelling.quote(text)));
        }
        Measure measure = named(test.group(1), request, List.of());
        String suffix = test.group(4).toUpperCase(Locale.ROOT);
        int power = suffix.isEmpty() ? 0 : suffix.equals("%") ? -2 : 3 * ("KMGT".indexOf(suffix) + 1);
        double limit = new BigDecimal(test.group(3)).scaleByPowerOfTen(power).doubleValue();
        boolean share = measure.unit() == Measure.Unit.SHARE;
        if (share ? limit > 1 && power != -2 : power == -2) {
            throw new UsageException((share
                            ? "In --where, %s is a share. Write it like 80%% or 0.8."
                            : "In --where, %s is not a share. Leave out the %%.")
                    .formatted(measure.label()));
        }
        return new Condition.Test(
                measure, Condition.Comparison.withSign(test.group(2)).orElseThrow(), limit);
    }
}
