package org.fabtally.agent.imports;

import java.util.Locale;
import java.util.StringTokenizer;
import org.fabtally.agent.text.Spelling;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;

/** Reads back what {@link Quality#words()} writes. */
final class QualityWords {
    private QualityWords() {}

    static Quality parse(String words) {
        Quality quality = Quality.CLEAN;
        for (StringTokenizer each = new StringTokenizer(words, " ,;"); each.hasMoreTokens(); ) {
            quality = quality.union(word(each.nextToken()));
        }
        return quality;
    }

    private static Quality word(String word) {
        if (word.equalsIgnoreCase("gap")) {
            return Quality.GAP;
        }
        int colon = word.indexOf(':');
        long bit = Counter.named(word.substring(colon + 1))
                .orElseThrow(() -> unknown(word))
                .bit();
        return switch (word.substring(0, colon + 1).toLowerCase(Locale.ROOT)) {
            case "saturated:" -> new Quality(bit, 0, 0, 0, false);
            case "reset:" -> new Quality(0, bit, 0, 0, false);
            case "cleared:" -> new Quality(0, 0, bit, 0, false);
            case "too_fast:" -> new Quality(0, 0, 0, bit, false);
            default -> throw unknown(word);
        };
    }

    private static Refusal unknown(String word) {
        return new Refusal(Spelling.quote(word) + " is not a quality word. Use gap, or saturated:, reset:, cleared: or"
                + " too_fast: with a counter's name, or leave the cell empty.");
    }
}
