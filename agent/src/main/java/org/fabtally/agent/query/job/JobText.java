package org.fabtally.agent.query.job;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.text.Times;
import org.fabtally.analysis.check.End;
import org.fabtally.analysis.job.HostFigures;
import org.fabtally.analysis.job.JobReport;
import org.fabtally.analysis.job.JobReport.Place;
import org.fabtally.analysis.wait.WaitTicks.Share;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.jspecify.annotations.Nullable;

/** Job reports for a person: the verdict first, then what it rests on. */
record JobText(Text text, ZoneId zone) {
    private static final int JOBS_IN_FULL = 3;
    private static final int HOSTS_SHOWN = 32;
    private static final int LINES_SHOWN = 10;
    private static final int HOST_LIST_CHARS = 60;

    void write(List<AnsweredJob> jobs) {
        if (jobs.size() <= JOBS_IN_FULL) {
            jobs.forEach(this::inFull);
        } else {
            inBrief(jobs);
        }
        text.line(AnsweredJob.ROUTES_UNKNOWN);
    }

    private void inBrief(List<AnsweredJob> jobs) {
        text.line("%,d jobs. Times are in %s. Name one by its id for the whole report."
                .formatted(jobs.size(), Times.zoneName(zone)));
        Table table = text.table("JOB", "FROM", "TO", ">HOSTS", "VERDICT", "WHY");
        for (AnsweredJob job : jobs) {
            JobReport report = job.report();
            table.add(
                    job.id(),
                    Times.local(report.range().fromMs(), zone),
                    job.running() ? "running" : Times.local(report.range().toMs(), zone),
                    report.hosts().size() + report.unmatched().size(),
                    verdictOf(report),
                    report.verdict() == JobReport.Verdict.NO_EVIDENCE ? "" : String.join(" ", report.reasons()));
        }
        table.finish();
        text.line("");
    }

    private void inFull(AnsweredJob job) {
        JobReport report = job.report();
        String hosts = job.hostList().length() > HOST_LIST_CHARS
                ? job.hostList().substring(0, HOST_LIST_CHARS) + "..."
                : job.hostList();
        text.line("%s on %s: %s".formatted(job.id() == null ? "Job" : "Job " + job.id(), hosts, verdictOf(report)));
        report.reasons().forEach(reason -> text.line("  " + reason));
        text.line("Covers %s%s."
                .formatted(
                        new Coverage(report.range(), report.resolutionMs()).describe(zone),
                        job.running() ? "; the job is still running" : ""));
        if (!report.unmatched().isEmpty()) {
            text.line("Not matched: " + abridged(report.unmatched(), HOSTS_SHOWN) + ".");
        }
        trouble(report, Place.HOST_LINK, "On the hosts' links:");
        trouble(
                report,
                Place.LINK_ABOVE,
                report.switches() > 1
                                && report.hosts().size() + report.unmatched().size() > 1
                        ? "On the links above:"
                        : "On the links above, which these hosts need only for storage:");
        hosts(job);
        List<String> events = new ArrayList<>();
        for (Event event : report.events()) {
            events.add(Times.local(event.timeMs(), zone) + "  " + event.text());
        }
        section("Events:", events, report.eventsLeftOut());
        text.line("");
    }

    private void trouble(JobReport report, Place place, String heading) {
        List<String> lines = new ArrayList<>();
        for (JobReport.Trouble trouble : report.troubles()) {
            if (trouble.place() == place) {
                lines.add(trouble.finding().kind().label() + ": "
                        + trouble.finding().summary() + ". "
                        + trouble.finding().evidence().stream().findFirst().orElse(""));
            }
        }
        for (JobReport.Drop drop : report.drops()) {
            if (drop.place() == place
                    && report.troubles().stream().noneMatch(trouble -> drop.isOf(trouble.finding()))) {
                String ends = drop.ends().stream().map(End::label).collect(Collectors.joining(" to "));
                lines.add("dropped: %s went down %s."
                        .formatted(ends, drop.times() == 1 ? "once" : Units.grouped(drop.times()) + " times"));
            }
        }
        section(heading, lines, 0);
    }

    private void section(String heading, List<String> lines, long leftOut) {
        if (lines.isEmpty()) {
            return;
        }
        text.line("");
        text.line(heading);
        lines.stream().limit(LINES_SHOWN).forEach(line -> text.line("  " + line));
        long more = leftOut + Math.max(0, lines.size() - LINES_SHOWN);
        if (more > 0) {
            text.line("  and %,d more; see --format json".formatted(more));
        }
    }

    private void hosts(AnsweredJob job) {
        List<HostFigures> all = job.report().hosts();
        if (all.isEmpty()) {
            return;
        }
        Map<String, Double> stragglers = job.stragglers();
        List<HostFigures> shown = all.size() <= HOSTS_SHOWN
                ? all
                : all.stream()
                        .sorted(Comparator.comparing((HostFigures host) -> isPlain(host, stragglers))
                                .thenComparingDouble(host -> host.traffic() == null
                                        ? 0
                                        : host.traffic().bothPerSecond()))
                        .limit(HOSTS_SHOWN)
                        .toList();
        text.line("");
        Table table = text.table(
                "HOST", ">SENT", ">AT", ">RECEIVED", ">AT", ">WAIT OUT", ">WAIT IN", ">ERRORS", ">DISCARDS", "");
        for (HostFigures host : shown) {
            HostFigures.Traffic traffic = host.traffic();
            table.add(
                    host.host(),
                    traffic == null ? null : Units.amount(Counter.Unit.BYTES, Units.unsigned(traffic.sentBytes())),
                    traffic == null ? null : Units.rate(Counter.Unit.BYTES, traffic.sentPerSecond()),
                    traffic == null ? null : Units.amount(Counter.Unit.BYTES, Units.unsigned(traffic.receivedBytes())),
                    traffic == null ? null : Units.rate(Counter.Unit.BYTES, traffic.receivedPerSecond()),
                    percent(host.sendWait()),
                    percent(host.receiveWait()),
                    host.errors() == null ? null : Units.unsigned(host.errors()),
                    host.discards() == null ? null : Units.unsigned(host.discards()),
                    remarks(host, stragglers.get(host.host())));
        }
        table.finish();
        if (shown.size() < all.size()) {
            text.line("These are the %d most notable or slowest of %,d hosts; --format csv lists all."
                    .formatted(shown.size(), all.size()));
        }
        if (shown.stream().anyMatch(host -> isApproximate(host.sendWait()) || isApproximate(host.receiveWait()))) {
            text.line("~ The node did not give its tick, so the share rests on the setting wait_tick_bytes.");
        }
    }

    private static boolean isPlain(HostFigures host, Map<String, Double> stragglers) {
        return !stragglers.containsKey(host.host()) && host.errors() != null && host.errors() == 0;
    }

    private static String remarks(HostFigures host, @Nullable Double shareOfMedian) {
        List<String> remarks = new ArrayList<>();
        if (shareOfMedian != null) {
            remarks.add("straggler at %d%% of the median".formatted(Math.round(100 * shareOfMedian)));
        }
        if (host.lowerBound()) {
            remarks.add("at least: a data counter was full");
        }
        if (host.coverage() < HostFigures.COVERAGE_MIN) {
            remarks.add("read over %d%% of the time".formatted((int) (100 * host.coverage())));
        }
        if (host.traffic() != null && host.focus() < HostFigures.COVERAGE_MIN) {
            remarks.add("includes time before the job");
        }
        if (host.adapters().size() > 1) {
            remarks.add(host.adapters().size() + " adapters");
        }
        return String.join("; ", remarks);
    }

    private static boolean isApproximate(@Nullable Share share) {
        return share != null && share.isApproximate();
    }

    private static @Nullable String percent(@Nullable Share share) {
        return share == null ? null : (share.isApproximate() ? "~" : "") + Units.percent(share.value());
    }

    private static String verdictOf(JobReport report) {
        return report.verdict().label().replace('_', ' ');
    }

    private static String abridged(List<String> names, int most) {
        return names.stream().limit(most).collect(Collectors.joining(", "))
                + (names.size() > most ? " and %,d more".formatted(names.size() - most) : "");
    }
}
