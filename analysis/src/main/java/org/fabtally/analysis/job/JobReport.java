package org.fabtally.analysis.job;

import java.util.List;
import java.util.Locale;
import org.fabtally.analysis.check.End;
import org.fabtally.analysis.check.Finding;
import org.fabtally.analysis.check.Kind;
import org.fabtally.analysis.check.Severity;
import org.fabtally.model.Event;
import org.fabtally.model.history.TimeRange;

/**
 * What the fabric did during one job. Its texts quote names from the fabric, so they are not safe to print as they are.
 *
 * @param reasons sentences: why the verdict is what it is, and what was not seen
 * @param hosts in the order given
 * @param unmatched hosts that no adapter was named after at the time
 * @param switches how many switches the hosts are cabled to
 * @param events of those hosts and links, oldest first
 * @param eventsLeftOut beyond the bound on that list
 */
public record JobReport(
        TimeRange range,
        long resolutionMs,
        Verdict verdict,
        List<String> reasons,
        List<HostFigures> hosts,
        List<String> unmatched,
        int switches,
        List<Straggler> stragglers,
        List<Trouble> troubles,
        List<Drop> drops,
        List<Event> events,
        long eventsLeftOut) {

    /** The labels are output values. */
    public enum Verdict {
        AFFECTED,
        NO_EVIDENCE,
        NOT_ENOUGH_DATA;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Where something touched the job. The labels are output values. */
    public enum Place {
        HOST_LINK,
        /** Between switches, where the job's traffic may or may not have gone. */
        LINK_ABOVE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A host that moved much less data than the median one. */
    public record Straggler(String host, double shareOfMedian) {}

    /**
     * @param counts whether it bears on the verdict
     */
    public record Trouble(Finding finding, Place place, boolean counts) {}

    /** A cable that went down during the job, whatever the cause. */
    public record Drop(List<End> ends, long times, Place place, boolean counts) {
        /** Whether a finding says that this cable was down or flapping, or that its switch was lost. */
        public boolean isOf(Finding finding) {
            boolean lostSwitch = finding.kind() == Kind.UNREACHABLE && finding.severity() == Severity.CRITICAL;
            return (finding.kind() == Kind.DOWN || finding.kind() == Kind.FLAPPING || lostSwitch)
                    && ends.stream().anyMatch(end -> finding.concerns().contains(end.key()));
        }
    }
}
