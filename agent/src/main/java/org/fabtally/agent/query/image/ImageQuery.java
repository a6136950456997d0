package org.fabtally.agent.query.image;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.query.Census;
import org.fabtally.agent.query.Facts;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Listing;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Ports;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.query.Subject;
import org.fabtally.agent.query.status.SweepsQuery;
import org.fabtally.agent.text.Durations;
import org.fabtally.agent.text.Times;
import org.fabtally.analysis.image.ImageInfo;
import org.fabtally.model.Guids;
import org.fabtally.model.Port;
import org.fabtally.model.PortState;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.history.TimeRange;
import org.fabtally.transport.LocalPort;

/** What one image holds, and how reading it went. */
public final class ImageQuery implements Query {
    @Override
    public Set<String> parameters() {
        return Subject.parametersAnd("format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        Optional<Long> newestMs = request.history().extent().map(TimeRange::toMs);
        Subject subject = Subject.orNewest(request);
        ImageInfo info = ImageInfo.of(subject.image());
        Optional<SweepInfo> sweep = subject.image().lastSweep();
        Optional<Port> manager = subject.image().range().toMs() >= newestMs.orElse(Long.MAX_VALUE)
                ? subnetManager(subject)
                : Optional.empty();
        Topology topology = subject.image().wiring().topology();
        List<Port> others = otherManagers(topology, manager);
        if (format == Format.TABLE) {
            Text text = Output.text(answer);
            text.line("Contents of " + subject.describe());
            table(text, request, info, sweep);
            manager.ifPresent(port ->
                    text.line("Master SM:   %s, LID %d".formatted(Ports.label(topology, port.key()), port.lid())));
            others.forEach(port -> text.line("%s%s, LID %d"
                    .formatted(
                            manager.isPresent() ? "Standby SM:  " : "SM:          ",
                            Ports.label(topology, port.key()),
                            port.lid())));
            return;
        }
        Facts facts = Listing.about(subject)
                .put("sweep", sweep.map(SweepInfo::id).orElse(null))
                .put("time", sweep.map(one -> Times.utc(one.timeMs())).orElse(null))
                .put(
                        "duration_ms",
                        sweep.map(one -> one.durationMicros() / 1000.0).orElse(null))
                .put("interval_ms", sweep.map(SweepInfo::intervalMs).orElse(null))
                .put("adapter_ports", info.adapterPorts())
                .put("switches", info.switchNodes())
                .put("switch_ports", info.switchPorts())
                .put("links", info.links())
                .put("no_response_nodes", info.noResponseNodes())
                .put("no_response_ports", info.noResponsePorts())
                .put("skipped_nodes", info.skippedNodes())
                .put("skipped_ports", info.skippedPorts())
                .put("unexpected_clear_ports", info.unexpectedClearPorts())
                .put("downgraded_ports", info.downgradedPorts())
                .put("master_sm", null);
        manager.ifPresent(port -> describe(facts.branch("master_sm"), topology, port));
        Facts rest = facts.branch("other_sms");
        others.forEach(port -> describe(rest.branch(Guids.format(port.portGuid())), topology, port));
        Listing.write(facts, format, answer);
    }

    private static void describe(Facts facts, Topology topology, Port port) {
        facts.put("lid", port.lid())
                .put("guid", Guids.format(port.key().guid()))
                .put("port", port.key().number())
                .put("port_guid", Guids.format(port.portGuid()))
                .put("node", topology.nameOf(port.key().guid()));
    }

    /** The ports that say that they run one. Where the master is not known, it is among them. */
    private static List<Port> otherManagers(Topology topology, Optional<Port> master) {
        Map<Integer, Port> byLid = new TreeMap<>();
        IntStream.range(0, topology.portCount())
                .mapToObj(topology::port)
                .filter(port -> port.hasSm() && port.state().isLinkUp())
                .forEach(port -> byLid.merge(
                        port.lid(), port, (one, other) -> one.key().compareTo(other.key()) < 0 ? one : other));
        master.ifPresent(port -> byLid.remove(port.lid()));
        return List.copyOf(byLid.values());
    }

    private static void table(Text text, Request request, ImageInfo info, Optional<SweepInfo> sweep) {
        sweep.ifPresent(one -> text.line("Sweep:       %d at %s, took %s, one every %s"
                .formatted(
                        one.id(),
                        Times.local(one.timeMs(), request.zone()),
                        SweepsQuery.millis(one.durationMicros()),
                        Durations.format(one.intervalMs()))));
        text.line("Active:      %s, %s with %s, %s"
                .formatted(
                        Census.counted(info.adapterPorts(), "adapter port", "adapter ports"),
                        Census.counted(info.switchNodes(), "switch", "switches"),
                        ports(info.switchPorts()),
                        Census.counted(info.links(), "link", "links")));
        text.line("No response: " + ports(info.noResponsePorts()) + ", "
                + Census.counted(info.noResponseNodes(), "whole node", "whole nodes"));
        text.line("Skipped:     " + ports(info.skippedPorts()) + ", "
                + Census.counted(info.skippedNodes(), "whole node", "whole nodes"));
        text.line("Cleared:     " + ports(info.unexpectedClearPorts()) + " unexpectedly");
        text.line("Downgraded:  " + ports(info.downgradedPorts()));
    }

    private static String ports(int count) {
        return Census.counted(count, "port", "ports");
    }

    /** Only a running agent knows where it is, and only for now. */
    private static Optional<Port> subnetManager(Subject subject) {
        Source.LiveAgent agent = subject.request().source().agent();
        LocalPort local = agent == null ? null : agent.collector().localPort();
        Topology topology = subject.image().wiring().topology();
        return local == null || local.smLid() == 0
                ? Optional.empty()
                : IntStream.range(0, topology.portCount())
                        .mapToObj(topology::port)
                        .filter(port -> port.lid() == local.smLid() && port.state() != PortState.NOT_SEEN)
                        .min(Comparator.comparing(Port::key));
    }
}
