package org.fabtally.agent.query.findings;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.check.CableList;
import org.fabtally.agent.check.CheckResult;
import org.fabtally.agent.check.ThresholdFile;
import org.fabtally.agent.query.CheckSetup;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Freshness;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.SiteFiles;
import org.fabtally.agent.select.Selection;
import org.fabtally.agent.select.Selectors;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.check.Check;
import org.fabtally.analysis.check.CheckSettings;
import org.fabtally.analysis.check.Report;
import org.fabtally.model.history.TimeRange;

/** What is wrong with the fabric's cables: now, or at any time in a range that is given. */
public final class CheckQuery implements Query {

    /** {@code thresholds} and {@code cables} are the texts of those files: a client never names a file of the agent's. */
    @Override
    public Set<String> parameters() {
        return Set.of("from", "to", "select", "kind", "fail-on", "evidence", "thresholds", "cables", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Parameters parameters = request.parameters();
        CheckAnswer form = CheckAnswer.of(parameters, request.zone(), request.width());
        boolean selects = !parameters.all("select").isEmpty();
        boolean evidence = request.flag("evidence");
        if (evidence && (!selects || form.format() == Format.CSV)) {
            throw new UsageException("--evidence needs a selector, and the format table or json, as in"
                    + " 'fabtally check --evidence leaf1:7'.");
        }
        Settings site = request.source().settings().get();
        SiteFiles files = request.source().siteFiles();
        ThresholdFile thresholds = parameters
                .get("thresholds")
                .map(text -> ThresholdFile.parse(text, "the threshold file"))
                .orElseGet(() -> files.thresholds(site, answer::note));
        CheckAnswer.noteIgnored(thresholds, answer);
        CheckSettings settings = CheckSetup.settings(request, thresholds);

        TimeRange range = request.range();
        Selection selection = selects
                ? Selectors.over(request.history(), range, request::groups).select(parameters.all("select"))
                : new Selection(new BitSet(), List.of());
        BitSet ports = selection.ports();
        boolean isNow = parameters.get("from").isEmpty() && parameters.get("to").isEmpty();
        Optional<String> doubt = isNow ? Freshness.doubt(request) : Optional.empty();
        Check check = new Check(request.history(), settings);
        Report report = isNow ? check.now(range) : check.over(range);
        report = selects ? report.about(ports) : report;
        if (doubt.isPresent() || report.cablesJudged() == 0) {
            answer.note(Coverage.whatIsStored(request));
        }
        boolean needsLabels =
                evidence || !report.symptoms().isEmpty() || !report.silenced().isEmpty();
        CableList cables = parameters
                .get("cables")
                .map(text -> CableList.parse(text, "the cable list"))
                .orElseGet(() -> needsLabels ? files.cables(site, answer::note) : CableList.NONE);
        CheckResult result = form.judge(report, cables, doubt.or(selection::doubt));
        if (evidence) {
            new EvidenceAnswer(request, settings, result, ports).write(form, answer);
        } else {
            form.write(result, answer);
        }
    }
}
