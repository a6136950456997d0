package org.fabtally.agent.query.job;

import java.util.Map;
import java.util.stream.Collectors;
import org.fabtally.analysis.job.JobReport;
import org.jspecify.annotations.Nullable;

/**
 * A report, and how the job was named.
 *
 * @param id absent for hosts and a range
 */
record AnsweredJob(@Nullable String id, String hostList, boolean running, JobReport report) {
    static final String ROUTES_UNKNOWN = "fabtally does not know the job's routes, and counters do not tell its traffic"
            + " from that of other jobs or of storage.";

    /** By host, each straggler's share of the median. */
    Map<String, Double> stragglers() {
        return report.stragglers().stream()
                .collect(Collectors.toMap(JobReport.Straggler::host, JobReport.Straggler::shareOfMedian));
    }
}
