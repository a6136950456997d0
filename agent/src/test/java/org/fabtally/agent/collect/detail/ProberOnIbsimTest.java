package org.fabtally.agent.collect.detail;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.collect.Collector;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.analysis.wait.Detail;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.analysis.wait.PortDetails;
import org.fabtally.model.Event;
import org.fabtally.model.PortKey;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.memory.MemoryHistory;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.SimulatedFabric;
import org.fabtally.transport.source.ChannelSources;
import org.junit.jupiter.api.Test;

class ProberOnIbsimTest {
    private static final TimeRange EVER = new TimeRange(0, Long.MAX_VALUE);
    private static final String TOPOLOGY = """
            caguid=0x10
            Ca 1 "master"
            [1] "leaf"[1] # lid 11 lmc 0 "leaf" lid 10 4xEDR

            caguid=0x20
            Ca 1 "standby"
            [1] "leaf"[2] # lid 12 lmc 0 "leaf" lid 10 4xEDR

            caguid=0x30
            Ca 1 "agent"
            [1] "leaf"[3] # lid 13 lmc 0 "leaf" lid 10 4xEDR

            switchguid=0x40
            Switch 4 "leaf" # "leaf" enhanced port 0 lid 10 lmc 0
            [1] "master"[1] # "master" lid 11 4xEDR
            [2] "standby"[1] # "standby" lid 12 4xEDR
            [3] "agent"[1] # "agent" lid 13 4xEDR
            """;

    @Test
    void bothOpenSmsSurviveAndWhatIbsimLacksIsOnlyAbsent() {
        try (SimulatedFabric fabric = SimulatedFabric.start(TOPOLOGY).withOpenSm("sm_priority 9");
                PeerProcess standby = startStandby(fabric)) {
            standby.out().await("Entering STANDBY state");
            for (String node : List.of("master", "standby", "agent", "leaf")) {
                fabric.console("PerformanceSet \"%s\"[1] PortCounters.PortXmitDiscards=9".formatted(node));
                fabric.console(
                        "PerformanceSet \"%s\"[1] PortXmitDiscardDetails.PortNeighborMTUDiscards=4".formatted(node));
            }
            MemoryHistory history = new MemoryHistory();

            DetailBook book = sweepOnce(fabric, history);

            assertThat(fabric.run("sminfo", "11")).contains("SMINFO_MASTER");
            assertThat(fabric.run("sminfo", "12")).contains("SMINFO_STANDBY");
            assertThat(book.tickByNode()).isEmpty();
            for (long guid = 0x10; guid <= 0x40; guid += 0x10) {
                PortDetails details = book.over(new PortKey(guid, 1), EVER).orElseThrow();
                assertThat(details.held()).containsEntry(Detail.NEIGHBOR_MTU_DISCARDS, 4L);
                assertThat(details.offers(Detail.Group.FEC)).isFalse();
            }
            List<Event.Kind> kinds = new ArrayList<>();
            history.events(EVER, event -> kinds.add(event.kind()));
            assertThat(kinds).contains(Event.Kind.AGENT_STARTED).doesNotContain(Event.Kind.NODE_SILENT);
        }
    }

    private static PeerProcess startStandby(SimulatedFabric fabric) {
        String directory = fabric.directory().toString();
        ProcessBuilder command = fabric.preloaded(
                List.of("opensm", "-F", "/dev/null", "-p", "1", "-f", "stdout", "--dump_files_dir", directory));
        command.environment().put("SIM_HOST", "standby");
        command.environment().put("OSM_CACHE_DIR", directory + "/standby");
        return PeerProcess.start(command);
    }

    private static DetailBook sweepOnce(SimulatedFabric fabric, MemoryHistory history) {
        try (Collector collector = Collector.start(
                CollectorSettings.DEFAULTS, ChannelSources.ibsim(fabric.socketName(), "agent"), history, 1)) {
            collector.awaitEnd();
            return collector.details();
        }
    }
}
