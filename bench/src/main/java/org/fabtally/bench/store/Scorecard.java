package org.fabtally.bench.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A Markdown table of figures, each beside its target. */
public final class Scorecard {
    private final List<String> lines = new ArrayList<>();
    private int missed;

    public Scorecard(String... headings) {
        lines.add("| " + String.join(" | ", headings) + " | Target | Result |");
        lines.add("|---".repeat(headings.length + 2) + "|");
    }

    public void add(boolean met, String target, String... cells) {
        missed += met ? 0 : 1;
        lines.add("| %s | %s | %s |".formatted(String.join(" | ", cells), target, met ? "met" : "**missed**"));
    }

    public void addWithoutTarget(String... cells) {
        lines.add("| " + String.join(" | ", cells) + " | | |");
    }

    /** Returns the exit status: 1 if a target was missed. */
    public int print(String subject) {
        System.out.printf(
                "%s%n%d cores, %s, Java %s.%n%n",
                subject,
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                System.getProperty("java.version"));
        lines.forEach(System.out::println);
        return missed == 0 ? 0 : 1;
    }

    public static String figure(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
