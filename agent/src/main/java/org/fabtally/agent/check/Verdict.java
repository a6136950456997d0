package org.fabtally.agent.check;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.fabtally.analysis.check.Finding;
import org.fabtally.analysis.check.Report;
import org.fabtally.analysis.check.Severity;
import org.fabtally.analysis.check.Words;

/**
 * A check's result as a monitoring plugin gives it.
 *
 * @param headline one short line of plain ASCII with nothing that a shell, Slurm or Nagios would interpret
 */
public record Verdict(Status status, String headline) {
    private static final int HEADLINE_CHARACTERS_MAX = 120;

    /** In the order of their exit statuses. */
    public enum Status {
        OK,
        WARNING,
        CRITICAL,
        UNKNOWN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param doubt why the report cannot be trusted to describe the present, if it cannot */
    public static Verdict of(Report report, Severity failOn, Optional<String> doubt) {
        if (doubt.isPresent()) {
            return unknown(doubt.get());
        }
        List<Finding> findings = report.findings();
        if (!findings.isEmpty() && findings.get(0).severity().compareTo(failOn) >= 0) {
            Finding worst = findings.get(0);
            return worded(
                    worst.severity() == Severity.CRITICAL ? Status.CRITICAL : Status.WARNING,
                    worst.summary(),
                    findings.size() == 1 ? "" : " (and " + (findings.size() - 1) + " more)");
        }
        if (report.cablesJudged() == 0 && report.silenced().isEmpty()) {
            return unknown("No cable here has two readings to compare");
        }
        String cables = Words.count(report.cablesJudged(), "cable");
        return worded(
                Status.OK,
                findings.isEmpty()
                        ? "No findings on " + cables
                        : "Nothing critical on " + cables + ", but " + Words.count(findings.size(), "warning"),
                aside(report.silenced().size(), "silenced")
                        + aside(report.pending().size(), "pending"));
    }

    public static Verdict unknown(String reason) {
        return worded(Status.UNKNOWN, reason, "");
    }

    public int exitStatus() {
        return status.ordinal();
    }

    private static String aside(int count, String what) {
        return count == 0 ? "" : " (" + count + " " + what + ")";
    }

    private static Verdict worded(Status status, String text, String tail) {
        String line = status + ": " + text.replace("'", "").replaceAll("[^\\w .,:/%+-]", "_");
        int room = HEADLINE_CHARACTERS_MAX - tail.length();
        return new Verdict(status, (line.length() > room ? line.substring(0, room - 3) + "..." : line) + tail);
    }
}
