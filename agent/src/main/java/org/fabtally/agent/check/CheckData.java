package org.fabtally.agent.check;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.text.Times;
import org.fabtally.analysis.check.EarlierCount;
import org.fabtally.analysis.check.End;
import org.fabtally.analysis.check.Finding;
import org.fabtally.analysis.check.Kind;
import org.fabtally.analysis.check.Note;
import org.fabtally.analysis.check.Repair;
import org.fabtally.analysis.check.Report;
import org.fabtally.model.Counter;
import org.fabtally.model.Guids;
import org.jspecify.annotations.Nullable;

/** A check's result for a program. */
public final class CheckData {
    public static final List<String> COLUMNS = List.of(
            "kind",
            "severity",
            "guid",
            "port",
            "node",
            "peer_guid",
            "peer_port",
            "peer_node",
            "since",
            "until",
            "summary",
            "evidence",
            "advice",
            "cable",
            "also",
            "may_be_reboot");

    private final CheckResult result;
    private final Report report;

    public CheckData(CheckResult result) {
        this.result = result;
        this.report = result.report();
    }

    /** Writes the fields of an object that the caller has opened. */
    public void writeTo(Json json) throws IOException {
        json.field("status", result.verdict().status().label());
        json.field("headline", result.verdict().headline());
        json.field("from", Times.utc(report.range().fromMs()));
        json.field("to", Times.utc(report.range().toMs()));
        json.field("resolution_ms", report.resolutionMs());
        json.field("cables", report.cablesJudged());
        writeAll(json, "findings", report.findings());
        writeAll(json, "pending", report.pending());
        json.array("silenced");
        for (Report.Silenced quiet : report.silenced()) {
            write(json.object(), quiet.finding())
                    .field("mark", quiet.mark().id())
                    .end();
        }
        json.end().array("repairs");
        for (Repair repair : report.repairs()) {
            json.object()
                    .field("mark", repair.mark().id())
                    .field("selectors", String.join(" ", repair.mark().selectors()))
                    .field("time", Times.utc(repair.mark().timeMs()))
                    .field("verdict", repair.verdict().label())
                    .field("traffic_ms", repair.trafficMs())
                    .end();
        }
        json.end().array("earlier");
        for (EarlierCount earlier : report.earlier()) {
            writeEnds(json.object(), earlier.ends()).object("counts");
            for (Map.Entry<Counter, Long> count : earlier.counts().entrySet()) {
                json.field(count.getKey().label(), Units.unsigned(count.getValue()));
            }
            json.end().end();
        }
        writeTexts(json.end(), "notes", report.notes().stream().map(Note::text).toList());
    }

    public void writeTo(Rows rows) throws IOException {
        for (Finding finding : report.findings()) {
            End end = finding.ends().get(0);
            End peer = finding.ends().size() == 2 ? finding.ends().get(1) : null;
            rows.add(
                    finding.kind().label(),
                    finding.severity().label(),
                    Guids.format(end.key().guid()),
                    end.key().number(),
                    end.name(),
                    peer == null ? null : Guids.format(peer.key().guid()),
                    peer == null ? null : peer.key().number(),
                    peer == null ? null : peer.name(),
                    Times.utc(finding.sinceMs()),
                    until(finding),
                    finding.summary(),
                    String.join(" ", finding.evidence()),
                    finding.advice(),
                    CheckText.describe(result.cableFacts().apply(finding.ends())),
                    finding.also().stream().map(Kind::label).collect(Collectors.joining(" ")),
                    finding.mayBeReboot());
        }
        rows.finish();
    }

    private void writeAll(Json json, String name, List<Finding> findings) throws IOException {
        json.array(name);
        for (Finding finding : findings) {
            write(json.object(), finding).end();
        }
        json.end();
    }

    private Json write(Json json, Finding finding) throws IOException {
        json.field("kind", finding.kind().label())
                .field("severity", finding.severity().label())
                .field("summary", finding.summary())
                .field("advice", finding.advice());
        writeEnds(json, finding.ends())
                .field("id", finding.id())
                .field("since", Times.utc(finding.sinceMs()))
                .field("since_or_earlier", finding.period().orEarlier())
                .field("until", until(finding))
                .field("may_be_reboot", finding.mayBeReboot())
                .field("grace_ends", finding.mayBeReboot() ? Times.utc(finding.graceEndsMs()) : null);
        writeTexts(json, "evidence", finding.evidence());
        writeTexts(json, "also", finding.also().stream().map(Kind::label).toList());
        json.object("cable");
        for (Map.Entry<String, String> fact :
                result.cableFacts().apply(finding.ends()).entrySet()) {
            json.field(fact.getKey(), fact.getValue());
        }
        return json.end();
    }

    private static Json writeEnds(Json json, List<End> ends) throws IOException {
        json.array("ends");
        for (End end : ends) {
            json.object()
                    .field("guid", Guids.format(end.key().guid()))
                    .field("port", end.key().number())
                    .field("name", end.name())
                    .end();
        }
        return json.end();
    }

    private static void writeTexts(Json json, String name, List<String> texts) throws IOException {
        json.array(name);
        for (String text : texts) {
            json.value(text);
        }
        json.end();
    }

    private static @Nullable String until(Finding finding) {
        return finding.period().isOngoing() ? null : Times.utc(finding.untilMs());
    }
}
