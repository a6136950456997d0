package org.fabtally.agent.query.findings;

import java.io.IOException;
import java.time.ZoneId;
import java.util.Optional;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.check.CableList;
import org.fabtally.agent.check.CheckData;
import org.fabtally.agent.check.CheckResult;
import org.fabtally.agent.check.CheckText;
import org.fabtally.agent.check.ThresholdFile;
import org.fabtally.agent.check.Verdict;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Request;
import org.fabtally.analysis.check.Kind;
import org.fabtally.analysis.check.Report;
import org.fabtally.analysis.check.Severity;

/** How check and scan filter and show a report. Made before the work starts, so that a wrong option costs nothing. */
public record CheckAnswer(Format format, Set<Kind> kinds, Severity failOn, ZoneId zone, int width) {
    public static CheckAnswer of(Parameters parameters, ZoneId zone, int width) {
        return new CheckAnswer(
                Request.choice("--format", parameters.get("format").orElse("json"), Format.class),
                Request.choices(parameters, "kind", Kind.class),
                Request.choice("--fail-on", parameters.get("fail-on").orElse("warning"), Severity.class),
                zone,
                width);
    }

    public static void noteIgnored(ThresholdFile file, Answer answer) {
        if (!file.ignored().isEmpty()) {
            answer.note("The threshold file's %s is not used: only error counters are judged by count."
                    .formatted(String.join(", ", file.ignored())));
        }
    }

    public CheckResult judge(Report whole, CableList cables, Optional<String> doubt) {
        Report report = whole.ofKinds(kinds);
        return new CheckResult(report, Verdict.of(report, failOn, doubt), cables.on(report.topology()));
    }

    public void write(CheckResult result, Answer answer) throws IOException {
        Report report = result.report();
        Coverage coverage = new Coverage(report.range(), report.resolutionMs());
        answer.header("Fabtally-Status", result.verdict().status().label());
        switch (format) {
            case TABLE -> new CheckText(result, Output.text(answer), zone, width).print(coverage.describe(zone));
            case JSON -> {
                Json json = Output.json(answer).object();
                new CheckData(result).writeTo(json);
                json.finish();
            }
            case CSV -> {
                answer.note(result.verdict().headline());
                coverage.announce(zone, answer);
                new CheckData(result).writeTo(Output.csv(answer, CheckData.COLUMNS));
            }
        }
        answer.exitStatus(result.verdict().exitStatus());
    }
}
