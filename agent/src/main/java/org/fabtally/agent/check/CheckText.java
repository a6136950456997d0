package org.fabtally.agent.check;

import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.text.Times;
import org.fabtally.analysis.check.EarlierCount;
import org.fabtally.analysis.check.End;
import org.fabtally.analysis.check.Finding;
import org.fabtally.analysis.check.Period;
import org.fabtally.analysis.check.Repair;
import org.fabtally.analysis.check.Report;
import org.fabtally.analysis.check.Words;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.model.Guids;

/** A check's result for a person. The first line is the verdict. */
public final class CheckText {
    private static final int FINDINGS_SHOWN = 100;
    private static final int ASIDES_SHOWN = 10;
    private static final int HEADING_COLUMNS = 12;

    /** A word, or a quoted command, which could not be pasted from two lines. */
    private static final Pattern UNBROKEN = Pattern.compile("'fabtally [^']*'[^ ]*|[^ ]+");

    private final CheckResult result;
    private final Report report;
    private final Text text;
    private final ZoneId zone;
    private final int width;

    public CheckText(CheckResult result, Text text, ZoneId zone, int width) {
        this.result = result;
        this.report = result.report();
        this.text = text;
        this.zone = zone;
        this.width = Math.max(60, Math.min(120, width));
    }

    /** @param coverage the range and resolution, in words */
    public void print(String coverage) {
        text.line(result.verdict().headline());
        text.line("Checked %s, %s.".formatted(Words.count(report.cablesJudged(), "cable"), coverage));
        List<Finding> findings = report.findings();
        findings.stream().limit(FINDINGS_SHOWN).forEach(this::print);
        if (findings.size() > FINDINGS_SHOWN) {
            text.line("");
            text.line("%,d milder findings are not shown. --format csv lists all, and --kind or a selector fewer."
                    .formatted(findings.size() - FINDINGS_SHOWN));
        }
        section("Repairs:", report.repairs().stream().map(this::describe).toList());
        section(
                "Perhaps still booting, so no finding yet:",
                report.pending().stream()
                        .map(finding -> finding.summary() + ", since " + Times.local(finding.sinceMs(), zone) + ".")
                        .toList());
        section(
                "Silenced:",
                report.silenced().stream()
                        .map(quiet -> quiet.finding().summary() + " (" + describe(quiet.mark()) + ").")
                        .toList());
        section(
                "Counted before the first reading, at an unknown time and perhaps long ago:",
                report.earlier().stream().map(CheckText::describe).toList());
        section("Notes:", report.notes().stream().map(note -> note.text()).toList());
    }

    static String describe(Map<String, String> facts) {
        return facts.entrySet().stream()
                .map(fact -> fact.getKey() + " " + fact.getValue())
                .collect(Collectors.joining(", "));
    }

    private void print(Finding finding) {
        text.line("");
        text.line("%s %s: %s"
                .formatted(
                        finding.severity().label().toUpperCase(Locale.ROOT),
                        finding.kind().label(),
                        finding.summary()));
        List<End> ends = finding.ends();
        field(
                "Where",
                ends.stream()
                        .limit(ends.size() == 2 ? 2 : 1)
                        .map(end -> Guids.format(end.key().guid())
                                + (end.key().number() == 0
                                        ? ""
                                        : ":" + end.key().number()))
                        .collect(Collectors.joining(" to ")));
        Map<String, String> facts = result.cableFacts().apply(ends);
        if (!facts.isEmpty()) {
            field("Cable", describe(facts));
        }
        field("Since", describe(finding.period()));
        for (int i = 0; i < finding.evidence().size(); i++) {
            field(i == 0 ? "Evidence" : "", finding.evidence().get(i));
        }
        field("Do", finding.advice());
    }

    private String describe(Period period) {
        String since = Times.local(period.sinceMs(), zone) + (period.orEarlier() ? " or earlier" : "");
        long lengthMs = report.range().toMs() - period.sinceMs();
        if (!period.isOngoing()) {
            return since + "; last seen " + Times.local(period.untilMs(), zone);
        }
        return period.orEarlier() || lengthMs < 1000 ? since : since + ", for " + Words.span(lengthMs);
    }

    private String describe(Repair repair) {
        Mark mark = repair.mark();
        String outcome = switch (repair.verdict()) {
            case HELD -> "held: " + Words.span(repair.trafficMs()) + " with traffic and no finding";
            case FAILED -> "did not hold";
            case WATCHING ->
                "is clean so far, after %s of the %s with traffic that it needs"
                        .formatted(Words.span(repair.trafficMs()), Words.span(Repair.PROOF_MS));
        };
        return "The repair of %s at %s %s (%s)."
                .formatted(
                        String.join(" ", mark.selectors()), Times.local(mark.timeMs(), zone), outcome, describe(mark));
    }

    private String describe(Mark mark) {
        return "mark %d by %s%s%s"
                .formatted(
                        mark.id(),
                        mark.by(),
                        mark.untilMs() == Mark.NEVER ? "" : " until " + Times.local(mark.untilMs(), zone),
                        mark.reason().isEmpty() ? "" : ": " + mark.reason());
    }

    private static String describe(EarlierCount earlier) {
        return earlier.ends().stream().map(End::label).collect(Collectors.joining(" to ")) + ": "
                + earlier.counts().entrySet().stream()
                        .map(count -> Units.grouped(Units.unsigned(count.getValue())) + " "
                                + count.getKey().label())
                        .collect(Collectors.joining(", "));
    }

    private void section(String title, List<String> lines) {
        if (lines.isEmpty()) {
            return;
        }
        text.line("");
        text.line(title);
        lines.stream().limit(ASIDES_SHOWN).forEach(line -> wrap("  ", "    ", line));
        if (lines.size() > ASIDES_SHOWN) {
            text.line("  and %,d more, which --format json lists.".formatted(lines.size() - ASIDES_SHOWN));
        }
    }

    private void field(String heading, String value) {
        String indent = " ".repeat(HEADING_COLUMNS);
        wrap(("  " + heading + indent).substring(0, HEADING_COLUMNS), indent, value);
    }

    private void wrap(String start, String indent, String words) {
        StringBuilder line = new StringBuilder(start);
        for (String word :
                UNBROKEN.matcher(words).results().map(MatchResult::group).toList()) {
            if (line.length() > indent.length() && line.length() + word.length() > width) {
                text.line(line.toString());
                line = new StringBuilder(indent);
            }
            line.append(word).append(' ');
        }
        text.line(line.toString());
    }
}
