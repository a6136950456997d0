package org.fabtally.agent.query.topology;

import java.io.IOException;
import java.util.BitSet;
import java.util.Set;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Times;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Topology;
import org.fabtally.model.history.TimeRange;

/** The fabric, or the selected ports with their cables, at one time; or how two times differ. */
public final class TopologyQuery implements Query {
    private enum Form {
        TABLE,
        JSON,
        CSV,
        IBNETDISCOVER
    }

    @Override
    public Set<String> parameters() {
        return Set.of("at", "from", "to", "select", "list", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        if (TopologyDifferences.isAskedFor(request)) {
            TopologyDifferences.answer(request, answer);
            return;
        }
        Form form = request.choice("format", Form.JSON);
        FabricView.Listing listing = request.choice("list", FabricView.Listing.LINKS);
        long newestMs = request.history().extent().map(TimeRange::toMs).orElse(request.nowMs());
        long atMs = Math.min(request.at().orElse(newestMs), newestMs);
        Topology topology = request.history().topologyAt(atMs);
        if (topology.nodes().isEmpty()) {
            throw new FabtallyException("No topology was known at %s. %s"
                    .formatted(Times.localWithZone(atMs, request.zone()), Coverage.whatIsStored(request)));
        }
        TimeRange moment = new TimeRange(atMs, atMs);
        BitSet ports = request.ports(moment);
        FabricView view = new FabricView(topology, ports);
        switch (form) {
            case TABLE -> {
                Text text = Output.text(answer);
                text.line("Topology at " + Times.localWithZone(atMs, request.zone()) + ": " + view.summary());
                view.table(listing, text);
            }
            case JSON -> view.json(Output.json(answer), atMs);
            case CSV -> {
                new Coverage(moment, 0).announce(request, answer);
                view.csv(listing, answer);
            }
            case IBNETDISCOVER ->
                new IbnetdiscoverText(topology, view.nodes(), view.links()).write(Output.text(answer), atMs);
        }
    }
}
