package org.fabtally.analysis.check;

import java.util.Locale;
import org.fabtally.analysis.mark.Mark;

/**
 * How the cables of a repair mark have done since.
 *
 * @param trafficMs how long the least used of them has carried traffic
 */
public record Repair(Mark mark, Verdict verdict, long trafficMs) {
    /** A cable that carries nothing shows few errors however bad it is, so only time with traffic counts. */
    public static final long PROOF_MS = 2 * Words.HOUR_MS;

    public enum Verdict {
        WATCHING,
        HELD,
        FAILED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
