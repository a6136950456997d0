package org.fabtally.agent.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.fabtally.model.text.Printable;

/** Finds what a mistyped word probably meant. */
public final class Spelling {
    private static final int COMPARED_CHARS = 80;
    private static final int QUOTED_CHARS = 100;
    private static final int OFFERED = 3;

    private Spelling() {}

    private record Candidate(String word, int distance) {}

    /** Up to three equally close words; none when nothing is close. */
    public static List<String> nearest(String typed, Collection<String> known) {
        String wanted = fold(typed);
        int tolerated = Math.max(2, wanted.length() / 3);
        List<Candidate> close = known.stream()
                .distinct()
                .map(word -> new Candidate(word, score(wanted, fold(word), tolerated)))
                .filter(candidate -> candidate.distance <= tolerated)
                .sorted(Comparator.comparingInt(Candidate::distance).thenComparing(Candidate::word))
                .limit(OFFERED)
                .toList();
        return close.stream()
                .filter(candidate -> candidate.distance == close.get(0).distance)
                .map(Candidate::word)
                .toList();
    }

    /** A sentence that offers the nearest words, or else the given one. */
    public static String advice(String typed, Collection<String> known, String otherwise) {
        List<String> nearest = nearest(typed, known);
        return nearest.isEmpty()
                ? otherwise
                : nearest.stream().map(Spelling::quote).collect(Collectors.joining(" or ", "Did you mean ", "?"));
    }

    /** Untrusted text as a message shows it: quoted, printable and short. */
    public static String quote(String text) {
        return "'" + Printable.of(text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text) + "'";
    }

    private static String fold(String word) {
        return word.substring(0, Math.min(word.length(), COMPARED_CHARS))
                .toLowerCase(Locale.ROOT)
                .replace('-', '_');
    }

    private static int score(String typed, String word, int tolerated) {
        // It takes at least so many edits, which spares the table for most of a large fabric's names.
        int least = Math.abs(typed.length() - word.length());
        int edits = least > tolerated ? least : edits(typed, word);
        return typed.length() >= 3 && word.contains(typed) ? Math.min(edits, tolerated) : edits;
    }

    /** Insertions, deletions, replacements and swaps of neighbours. */
    private static int edits(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replaced = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
