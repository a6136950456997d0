package org.fabtally.agent.slurm;

import java.util.OptionalLong;

/**
 * A job, or one step of it, as Slurm lists it.
 *
 * @param rawId the plain number of an array's task; otherwise the id again
 * @param hostList empty when the listing has none
 * @param startMs empty when the listing has none
 * @param endMs empty while it runs
 * @param waiting whether it has yet to run, or was cancelled before it did
 */
public record SlurmJob(
        String id, String rawId, String hostList, OptionalLong startMs, OptionalLong endMs, boolean waiting) {
    /** Such as {@code 123}, {@code 123_7}, {@code 123+1} or {@code 123.batch}. */
    public static boolean isId(String text) {
        return text.matches("\\d{1,10}(?:[_+]\\d{1,10})?(?:\\.(?:\\d{1,10}|batch|extern|interactive))?");
    }

    /** Whether the id names it, or the array, heterogeneous job or job that it is part of. */
    boolean isPartOf(String wanted) {
        return isPartOf(id, wanted) || isPartOf(rawId, wanted);
    }

    boolean isStep() {
        return id.contains(".");
    }

    String parentId() {
        return isStep() ? id.substring(0, id.indexOf('.')) : id;
    }

    private static boolean isPartOf(String own, String wanted) {
        return own.equals(wanted) || (own.startsWith(wanted) && "_+.".indexOf(own.charAt(wanted.length())) >= 0);
    }
}
