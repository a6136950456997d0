package org.fabtally.agent.query.job;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.text.Times;
import org.fabtally.analysis.check.End;
import org.fabtally.analysis.check.Finding;
import org.fabtally.analysis.job.HostFigures;
import org.fabtally.analysis.job.JobReport;
import org.fabtally.analysis.wait.WaitTicks.Share;
import org.fabtally.model.Event;
import org.fabtally.model.Guids;
import org.jspecify.annotations.Nullable;

/** Job reports for a program. */
final class JobData {
    private static final List<String> JOB_COLUMNS = List.of("job", "from", "to", "resolution_ms", "verdict");
    private static final List<String> HOST_COLUMNS = List.of(
            "host",
            "adapters",
            "coverage",
            "transmit_data_bytes",
            "receive_data_bytes",
            "elapsed_ms",
            "lower_bound",
            "straggler",
            "transmit_wait_share",
            "receive_wait_share",
            "wait_approximate",
            "errors",
            "discards");

    private JobData() {}

    /** A row for each host of each job. One that was not matched has no adapters. */
    static void csv(Answer answer, List<AnsweredJob> jobs) throws IOException {
        answer.note(AnsweredJob.ROUTES_UNKNOWN);
        Rows rows = Output.csv(
                answer,
                Stream.concat(JOB_COLUMNS.stream(), HOST_COLUMNS.stream()).toList());
        for (AnsweredJob job : jobs) {
            Map<String, Double> stragglers = job.stragglers();
            for (HostFigures host : job.report().hosts()) {
                List<@Nullable Object> cells = new ArrayList<>(cells(job));
                cells.addAll(cells(host, stragglers));
                rows.add(cells);
            }
            for (String host : job.report().unmatched()) {
                List<@Nullable Object> cells = new ArrayList<>(cells(job));
                cells.add(host);
                cells.addAll(Collections.nCopies(HOST_COLUMNS.size() - 1, null));
                rows.add(cells);
            }
        }
        rows.finish();
    }

    static void json(Json json, List<AnsweredJob> jobs) throws IOException {
        json.object().field("note", AnsweredJob.ROUTES_UNKNOWN).array("jobs");
        for (AnsweredJob job : jobs) {
            JobReport report = job.report();
            json.object().fields(JOB_COLUMNS, cells(job)).field("running", job.running());
            texts(json, "reasons", report.reasons());
            texts(json, "unmatched", report.unmatched());
            Map<String, Double> stragglers = job.stragglers();
            json.array("hosts");
            for (HostFigures host : report.hosts()) {
                json.object().fields(HOST_COLUMNS, cells(host, stragglers)).end();
            }
            json.end();
            trouble(json, report);
            events(json, report);
            json.end();
        }
        json.finish();
    }

    private static void trouble(Json json, JobReport report) throws IOException {
        json.array("findings");
        for (JobReport.Trouble trouble : report.troubles()) {
            Finding finding = trouble.finding();
            json.object()
                    .field("kind", finding.kind().label())
                    .field("severity", finding.severity().label())
                    .field("summary", finding.summary())
                    .field("advice", finding.advice());
            place(json, finding.ends(), trouble.place(), trouble.counts());
        }
        json.end().array("drops");
        for (JobReport.Drop drop : report.drops()) {
            place(json.object().field("times", drop.times()), drop.ends(), drop.place(), drop.counts());
        }
        json.end();
    }

    private static void place(Json json, List<End> ends, JobReport.Place place, boolean counts) throws IOException {
        json.field("place", place.label()).field("counts", counts).array("ends");
        for (End end : ends) {
            List<Object> cells =
                    List.of(Guids.format(end.key().guid()), end.key().number(), end.name());
            json.object().fields(List.of("guid", "port", "name"), cells).end();
        }
        json.end().end();
    }

    private static void events(Json json, JobReport report) throws IOException {
        json.array("events");
        for (Event event : report.events()) {
            json.object()
                    .field("time", Times.utc(event.timeMs()))
                    .field("kind", event.kind().label())
                    .field("text", event.text())
                    .end();
        }
        json.end().field("events_left_out", report.eventsLeftOut());
    }

    private static void texts(Json json, String name, List<String> texts) throws IOException {
        json.array(name);
        for (String text : texts) {
            json.value(text);
        }
        json.end();
    }

    private static List<@Nullable Object> cells(AnsweredJob job) {
        JobReport report = job.report();
        return Arrays.asList(
                job.id(),
                Times.utc(report.range().fromMs()),
                Times.utc(report.range().toMs()),
                report.resolutionMs(),
                report.verdict().label());
    }

    private static List<@Nullable Object> cells(HostFigures host, Map<String, Double> stragglers) {
        HostFigures.Traffic traffic = host.traffic();
        Share send = host.sendWait();
        Share receive = host.receiveWait();
        return Arrays.asList(
                host.host(),
                host.adapters().stream().map(Guids::format).collect(Collectors.joining(" ")),
                rounded(host.coverage()),
                traffic == null ? null : Units.unsigned(traffic.sentBytes()),
                traffic == null ? null : Units.unsigned(traffic.receivedBytes()),
                traffic == null ? null : traffic.elapsedMs(),
                host.lowerBound(),
                stragglers.containsKey(host.host()),
                send == null ? null : rounded(send.value()),
                receive == null ? null : rounded(receive.value()),
                (send != null && send.isApproximate()) || (receive != null && receive.isApproximate()),
                host.errors() == null ? null : Units.unsigned(host.errors()),
                host.discards() == null ? null : Units.unsigned(host.discards()));
    }

    private static double rounded(double share) {
        return BigDecimal.valueOf(share).round(new MathContext(4)).doubleValue();
    }
}
