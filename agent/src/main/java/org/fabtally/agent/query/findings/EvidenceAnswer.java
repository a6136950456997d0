package org.fabtally.agent.query.findings;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.check.CheckData;
import org.fabtally.agent.check.CheckResult;
import org.fabtally.agent.check.CheckText;
import org.fabtally.agent.check.Dossier;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Table;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Ports;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.check.CheckSettings;
import org.fabtally.analysis.check.End;
import org.fabtally.analysis.check.Report;
import org.fabtally.model.Topology;

/** A check's result, followed by a dossier on each selected cable. */
final class EvidenceAnswer {
    /** All the cables of the largest switch. */
    private static final int CABLES_MAX = 256;

    private final Request request;
    private final CheckSettings settings;
    private final CheckResult result;
    private final List<Integer> portIds = new ArrayList<>();

    EvidenceAnswer(Request request, CheckSettings settings, CheckResult result, BitSet ports) {
        this.request = request;
        this.settings = settings;
        this.result = result;
        Topology topology = result.report().topology();
        BitSet done = new BitSet();
        for (int id : Ports.inOrder(topology, ports)) {
            int peerId = topology.peerIdOf(id);
            if (!done.get(id)
                    && (peerId != Topology.NO_PORT || result.report().judged().get(id))) {
                portIds.add(id);
                done.set(peerId == Topology.NO_PORT ? id : peerId);
            }
        }
        if (portIds.size() > CABLES_MAX) {
            throw new UsageException("--evidence takes up to %d cables, and this selects %,d. Select fewer."
                    .formatted(CABLES_MAX, portIds.size()));
        }
    }

    void write(CheckAnswer form, Answer answer) throws IOException {
        if (form.format() == Format.JSON) {
            json(Output.json(answer).object());
        } else {
            Report report = result.report();
            Text text = Output.text(answer);
            new CheckText(result, text, form.zone(), form.width())
                    .print(new Coverage(report.range(), report.resolutionMs()).describe(form.zone()));
            portIds.forEach(id -> print(dossierOn(id, timeMs -> Times.localWithZone(timeMs, form.zone())), text));
        }
        answer.exitStatus(result.verdict().exitStatus());
    }

    private void print(Dossier dossier, Text text) {
        text.line("");
        text.line("=== " + dossier.ends().stream().map(End::label).collect(Collectors.joining(" to ")));
        for (Dossier.Part part : partsOf(dossier)) {
            if (!part.rows().isEmpty()) {
                text.line("");
                text.line(part.title() + ":");
                Table table = text.table(part.columns().stream()
                        .map(column -> column.toUpperCase(Locale.ROOT))
                        .toArray(String[]::new));
                part.rows().forEach(table::add);
                table.finish();
            }
        }
    }

    private void json(Json json) throws IOException {
        new CheckData(result).writeTo(json);
        json.array("evidence");
        for (int id : portIds) {
            json.object();
            for (Dossier.Part part : partsOf(dossierOn(id, Times::utc))) {
                json.array(part.name());
                for (var row : part.rows()) {
                    json.object();
                    for (int i = 0; i < row.size(); i++) {
                        json.field(part.columns().get(i).replace(">", ""), row.get(i));
                    }
                    json.end();
                }
                json.end();
            }
            json.end();
        }
        json.finish();
    }

    private Dossier dossierOn(int portId, LongFunction<String> time) {
        return new Dossier(
                request.history(), result.report().topology(), result.report().range(), portId, time);
    }

    private List<Dossier.Part> partsOf(Dossier dossier) {
        return dossier.parts(settings, result.cableFacts().apply(dossier.ends()));
    }
}
