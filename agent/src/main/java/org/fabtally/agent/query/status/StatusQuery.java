package org.fabtally.agent.query.status;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.query.Census;
import org.fabtally.agent.query.Facts;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Listing;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.text.Durations;
import org.fabtally.agent.text.Times;
import org.fabtally.model.Guids;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Tier;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.StoreStatus;
import org.fabtally.transport.LocalPort;
import org.jspecify.annotations.Nullable;

/** The agent's state, the fabric's size and what is stored. Each part is gathered both as facts and as lines. */
public final class StatusQuery implements Query {
    private final Facts facts = new Facts();
    private final List<String> lines = new ArrayList<>();

    @Override
    public Set<String> parameters() {
        return Set.of("format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        long nowMs = request.source().clock().millis();
        StoreStatus store = request.source().store().status();
        Pace pace = Pace.of(request, store);
        facts.put("time", Times.utc(nowMs))
                .put("verdict", pace.verdict().label())
                .put("headline", pace.headline());
        agent(request);
        fabric(request.history().topology());
        lastSweep(request, nowMs);
        storage(request, store);
        if (format != Format.TABLE) {
            Listing.write(facts, format, answer);
            return;
        }
        Text text = Output.text(answer);
        text.line(pace.headline());
        text.line("Status at " + Times.localWithZone(nowMs, request.zone()));
        lines.forEach(text::line);
    }

    private void agent(Request request) {
        Source.LiveAgent agent = request.source().agent();
        if (agent == null) {
            facts.put("state", "stopped").put("agent", null);
            line("Agent", "not running");
            return;
        }
        CollectorStatus collector = agent.collector();
        String state = collector.state().name().toLowerCase(Locale.ROOT);
        long pid = ProcessHandle.current().pid();
        Facts about = facts.put("state", state).branch("agent");
        about.put("detail", collector.detail())
                .put("pid", pid)
                .put("started", Times.utc(agent.startedMs()))
                .put("url", agent.url().orElse(null))
                .put("interval_ms", collector.intervalMs())
                .put("rotation_sweeps", collector.rotationSweeps())
                .put("discovery_ms", collector.discoveryMs() == 0 ? null : collector.discoveryMs());
        line("Agent", state + (collector.detail().isEmpty() ? "" : ": " + collector.detail()));
        line(
                "",
                "process %d, since %s%s"
                        .formatted(
                                pid,
                                Times.local(agent.startedMs(), request.zone()),
                                agent.url().map(url -> ", at " + url).orElse("")));
        agent.groupStatus().ifPresent(group -> GroupFacts.add(group, facts, this::line));
        localPort(about, collector.localPort());
        line(
                "Interval",
                Durations.format(collector.intervalMs())
                        + (collector.rotationSweeps() == 0
                                ? ""
                                : "; a rotation over the whole topology takes "
                                        + Census.counted(collector.rotationSweeps(), "sweep", "sweeps")));
        Map<String, Long> counts = new TreeMap<>(collector.counts());
        counts.put("log_lines_dropped", agent.logLinesDropped());
        counts.forEach(about.branch("counts")::put);
        counts.values().removeIf(count -> count == 0);
        if (!counts.isEmpty()) {
            line(
                    "Counts",
                    counts.entrySet().stream()
                            .map(count -> count.getKey() + " " + Units.grouped(count.getValue()))
                            .collect(Collectors.joining("; ")));
        }
    }

    private void localPort(Facts about, @Nullable LocalPort port) {
        if (port == null) {
            about.put("local_port", null);
            return;
        }
        about.branch("local_port")
                .put("ca", port.device())
                .put("port", port.number())
                .put("port_guid", Guids.format(port.portGuid()))
                .put("lid", port.lid())
                .put("sm_lid", port.smLid());
        line(
                "Local port",
                "%s port %d (%s), LID %d, SM at LID %d"
                        .formatted(
                                port.device(), port.number(), Guids.format(port.portGuid()), port.lid(), port.smLid()));
    }

    private void fabric(Topology topology) {
        Census census = Census.of(topology.nodes(), topology.links());
        facts.branch("fabric")
                .put(
                        "kind",
                        topology.nodes().isEmpty() ? null : topology.fabric().label())
                .put("nodes", census.nodes())
                .put("switches", census.switches())
                .put("adapters", census.adapters())
                .put("routers", census.routers())
                .put("nodes_not_seen", census.nodesNotSeen())
                .put("links_up", census.linksUp())
                .put("links_down", census.linksDown())
                .put("links_not_seen", census.linksNotSeen());
        line("Fabric", topology.nodes().isEmpty() ? "not discovered yet" : census.describe());
    }

    private void lastSweep(Request request, long nowMs) {
        SweepInfo sweep = request.history()
                .extent()
                .flatMap(extent -> SweepsQuery.lastBy(request.history(), extent.toMs()))
                .orElse(null);
        if (sweep == null) {
            facts.put("last_sweep", null);
            line("Last sweep", "none stored");
            return;
        }
        Facts about = facts.branch("last_sweep");
        List<Object> cells = SweepsQuery.cells(sweep);
        for (int i = 0; i < cells.size(); i++) {
            about.put(SweepsQuery.COLUMNS.get(i), cells.get(i));
        }
        long ageMs = (nowMs - sweep.timeMs()) / 1000 * 1000;
        line(
                "Last sweep",
                "number %d at %s, %s: %,d ports read and %,d failed%s"
                        .formatted(
                                sweep.id(),
                                Times.local(sweep.timeMs(), request.zone()),
                                Durations.format(Math.abs(ageMs))
                                        + (ageMs < 0 ? " AHEAD of this host's clock" : " ago"),
                                sweep.portsRead(),
                                sweep.portsFailed(),
                                // An imported sweep has no duration.
                                sweep.durationMicros() == 0
                                        ? ""
                                        : ", in " + SweepsQuery.millis(sweep.durationMicros())));
    }

    private void storage(Request request, StoreStatus store) {
        // The limits are an agent's settings, which a stopped directory does not know.
        boolean live = request.source().agent() != null;
        OptionalLong growth = store.growthBytesPerDay();
        Facts about = facts.branch("storage")
                .put("directory", request.source().directory().toString())
                .put("size_bytes", store.sizeBytes())
                .put("growth_bytes_per_day", growth.isPresent() ? growth.getAsLong() : null)
                .put("disk_cap_bytes", live ? store.diskCapBytes() : null)
                .put("free_bytes", store.freeBytes())
                .put("paused", store.paused())
                .put("paused_because", store.pausedBecause())
                .put("clock_trouble", store.clockTrouble())
                .put("journal_sweeps", store.journalSweeps())
                .put("journal_bytes", store.journalBytes());
        line("Data", request.source().directory().toString());
        if (store.paused()) {
            line("", "RECORDING IS PAUSED: " + store.pausedBecause());
        }
        if (store.clockTrouble() != null) {
            line("Clock", store.clockTrouble());
        }
        line(
                "Size",
                "%s, %s; %s%s free"
                        .formatted(
                                bytes(store.sizeBytes()),
                                growth.isEmpty()
                                        ? "too few sweeps to tell its growth"
                                        : "growing by %s a day%s"
                                                .formatted(bytes(growth.getAsLong()), live ? "" : " while recording"),
                                live ? "capped at " + bytes(store.diskCapBytes()) + ", with " : "",
                                bytes(store.freeBytes())));
        Facts tiers = about.branch("tiers");
        for (StoreStatus.Reach reach : store.tiers()) {
            TimeRange range = reach.range();
            tiers.branch(reach.tier().name().toLowerCase(Locale.ROOT))
                    .put("from", range == null ? null : Times.utc(range.fromMs()))
                    .put("to", range == null ? null : Times.utc(range.toMs()))
                    .put("size_bytes", reach.bytes())
                    .put("retention_ms", live ? reach.retention().toMillis() : null);
            String name = switch (reach.tier()) {
                case RAW -> "Readings";
                case MINUTE -> "Minutes";
                case HOUR -> "Hours";
            };
            line(
                    name,
                    "%s%s"
                            .formatted(
                                    range == null
                                            ? "none"
                                            : "back to " + Times.local(range.fromMs(), request.zone()) + ", "
                                                    + whereStored(reach, store),
                                    live ? "; kept for " + Durations.format(reach.retention()) : ""));
        }
    }

    private static String whereStored(StoreStatus.Reach reach, StoreStatus store) {
        List<String> places = new ArrayList<>();
        if (reach.bytes() > 0) {
            places.add(bytes(reach.bytes()));
        }
        if (reach.sharedBytes() > 0) {
            places.add(bytes(reach.sharedBytes()) + " stored as minutes or hours");
        }
        if (reach.tier() == Tier.RAW && store.journalSweeps() > 0) {
            places.add(bytes(store.journalBytes()) + " in the journal");
        }
        return places.isEmpty() ? "worked out from finer data" : String.join(" and ", places);
    }

    private void line(String heading, String text) {
        lines.add("%-12s%s".formatted(heading, text));
    }

    private static String bytes(long count) {
        return Units.scaled((double) count, "B");
    }
}
