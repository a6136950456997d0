package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.cli.Scenario.HDR;
import static org.fabtally.agent.cli.Scenario.port;
import static org.fabtally.agent.cli.Scenario.timeOf;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Quality;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two leaves under one spine, with cn1 to cn3 on the first and cn4 on the second. */
class JobTest {
    private static final long SPINE = 0x100;
    private static final long LEAF1 = 0x110;
    private static final long LEAF2 = 0x120;
    private static final long SPARE = 0x900;
    private static final long GIGABYTE = 1_000_000_000;

    @TempDir
    Path directory;

    private Scenario scenario;

    @BeforeEach
    void cable() {
        scenario = new Scenario(directory.resolve("data"))
                .node(SPINE, NodeType.SWITCH, "spine")
                .node(LEAF1, NodeType.SWITCH, "leaf1")
                .node(LEAF2, NodeType.SWITCH, "leaf2")
                .cable(port(LEAF1, 30), port(SPINE, 1), HDR)
                .cable(port(LEAF2, 30), port(SPINE, 2), HDR);
        for (int i = 1; i <= 4; i++) {
            scenario.node(cn(i).guid(), NodeType.ADAPTER, "cn" + i + ".example.org mlx5_0")
                    .cable(port(i < 4 ? LEAF1 : LEAF2, i), cn(i), HDR);
        }
        scenario.sweep();
    }

    @Test
    void aStragglerIsNamedButAloneIsNoEvidence() {
        for (int i = 1; i <= 4; i++) {
            scenario.add(cn(i), Counter.TRANSMIT_DATA_BYTES, (i == 2 ? 4 : 10) * GIGABYTE);
        }
        scenario.sweep().stop();

        assertThat(scenario.askOverAll("job", "cn[1-4]").text())
                .startsWith("Job on cn[1-4]: no evidence")
                .containsPattern("cn2 +4 GB +3.2 Gb/s .* straggler at 40% of the median")
                .contains("does not know the job's routes");
        assertThat(scenario.askOverAll("job", "cn*", "--format=csv").text().lines())
                .hasSize(5)
                .element(2)
                .asString()
                .endsWith("no_evidence,cn2,0x0000000000000220,1,4000000000,0,10000,false,true,0,0,true,0,0");
    }

    @Test
    void errorsOnAHostsCableAffectOnlyItsJobsAndOnlyAtThatTime() {
        scenario.sweep()
                .add(port(LEAF1, 2), Counter.SYMBOL_ERROR, 5000)
                .sweep()
                .sweep()
                .stop();

        JsonNode hurt = job("cn[1-2]", 0, 3);

        assertThat(hurt.get("verdict").asText()).isEqualTo("affected");
        assertThat(hurt.at("/findings/0/place").asText()).isEqualTo("host_link");
        assertThat(hurt.at("/hosts/1/errors").asLong()).isEqualTo(5000);
        assertThat(verdict("cn1,cn3", 0, 3)).isEqualTo("no_evidence");
        assertThat(verdict("cn[1-2]", 0, 1)).isEqualTo("no_evidence");
        assertThat(verdict("cn[1-2]", 2, 3)).isEqualTo("no_evidence");
    }

    @Test
    void anUplinkCountsOnlyForAJobThatSpansSwitches() {
        scenario.add(port(SPINE, 1), Counter.SYMBOL_ERROR, 5000).sweep().stop();

        assertThat(verdict("cn[3-4]", 0, 1)).isEqualTo("affected");
        assertThat(verdict("cn[1-3]", 0, 1)).isEqualTo("no_evidence");
        assertThat(job("cn[1-3]", 0, 1).at("/findings/0/counts").asText()).isEqualTo("false");
        assertThat(job("cn4", 0, 1).get("findings")).isEmpty();
    }

    @Test
    void oneHostNeedsNoUplinkHoweverManyRailsItHas() {
        scenario.node(SPARE, NodeType.ADAPTER, "cn1 mlx5_1")
                .cable(port(LEAF2, 9), port(SPARE, 1), HDR)
                .sweep();
        scenario.add(port(SPINE, 1), Counter.SYMBOL_ERROR, 5000).sweep().stop();

        assertThat(verdict("cn1", 1, 2)).isEqualTo("no_evidence");
        assertThat(verdict("cn[1-2]", 1, 2)).isEqualTo("affected");
    }

    @Test
    void aLeafThatDiesAffectsItsJobsButOneThatIsOnlyOutOfReachMayNot() {
        scenario.sweep().lose(LEAF2).lose(cn(4).guid()).sweep().sweep().sweep();
        scenario.set(port(SPINE, 2), PortState.DOWN, port(LEAF2, 30), HDR)
                .event(Event.Kind.LINK_DOWN, port(SPINE, 2), "down")
                .sweep()
                .stop();

        assertThat(verdict("cn4", 0, 4)).isEqualTo("not_enough_data");
        assertThat(verdict("cn4", 0, 5)).isEqualTo("affected");
    }

    @Test
    void aLeafThatLosesAllItsUplinksIsALostSwitch() {
        scenario.cable(port(LEAF2, 31), port(SPINE, 3), HDR).sweep().lose(LEAF2).lose(cn(4).guid());
        for (int uplink = 0; uplink < 2; uplink++) {
            scenario.set(port(SPINE, 2 + uplink), PortState.DOWN, port(LEAF2, 30 + uplink), HDR)
                    .event(Event.Kind.LINK_DOWN, port(SPINE, 2 + uplink), "down");
        }
        scenario.sweep().sweep().stop();

        assertThat(scenario.askOverAll("job", "cn4").text()).contains(": affected", "a lost switch");
        assertThat(verdict("cn[1-3]", 0, 3)).isEqualTo("no_evidence");
    }

    @Test
    void aFullWaitCounterIsNotShownAsNoWaiting() {
        scenario.flag(port(LEAF1, 1), new Quality(Counter.TRANSMIT_WAIT.bit(), 0, 0, 0, false))
                .sweep()
                .stop();

        JsonNode job = job("cn[1-2]", 0, 1);

        assertThat(job.at("/hosts/0/receive_wait_share").isNull()).isTrue();
        assertThat(job.at("/hosts/1/receive_wait_share").isNumber()).isTrue();
        assertThat(job.get("reasons").toString()).contains("1 of 2 hosts", "congestion may be missed");
    }

    @Test
    void theSubnetManagersLostPacketsAreNotTheJobs() {
        scenario.add(port(LEAF1, 1), Counter.VL15_DROPPED, 5000).sweep().stop();

        assertThat(scenario.askOverAll("check", "cn1").out()).contains("vl15_dropped");
        assertThat(verdict("cn1", 0, 1)).isEqualTo("no_evidence");
    }

    @Test
    void oneDropBetweenTwoSweepsIsEnough() {
        scenario.add(port(LEAF1, 1), Counter.LINK_DOWNED, 1).sweep().stop();

        assertThat(scenario.askOverAll("job", "cn1").text())
                .contains(": affected", "dropped: leaf1 port 1 to cn1.example.org mlx5_0 port 1 went down once.");
    }

    @Test
    void aHostIsFollowedAcrossAnAdapterSwapAndItsOldAdapterIntoAnother() {
        scenario.add(cn(1), Counter.TRANSMIT_DATA_BYTES, 100).sweep();
        scenario.set(cn(1), PortState.NOT_SEEN, port(LEAF1, 1), HDR)
                .node(SPARE, NodeType.ADAPTER, "MT4123 ConnectX6 Mellanox Technologies")
                .cable(port(LEAF1, 1), port(SPARE, 1), HDR)
                .sweep();
        scenario.add(port(SPARE, 1), Counter.TRANSMIT_DATA_BYTES, 20).sweep();
        scenario.node(SPARE, NodeType.ADAPTER, "cn1 mlx5_0")
                .node(cn(1).guid(), NodeType.ADAPTER, "cn9 mlx5_0")
                .cable(port(LEAF2, 9), cn(1), HDR)
                .sweep();
        scenario.add(port(SPARE, 1), Counter.TRANSMIT_DATA_BYTES, 4)
                .add(cn(1), Counter.TRANSMIT_DATA_BYTES, 7000)
                .sweep()
                .stop();

        JsonNode host = job("cn1", 0, 5).at("/hosts/0");

        assertThat(host.get("transmit_data_bytes").asLong()).isEqualTo(124);
        assertThat(host.get("adapters").asText()).isEqualTo("0x0000000000000210 0x0000000000000900");
        assertThat(job("cn9", 0, 1).get("unmatched").toString()).isEqualTo("[\"cn9\"]");
    }

    @Test
    void whatWasNotSeenIsNotTakenForHealth() {
        scenario.silence(cn(2))
                .flag(cn(3), new Quality(Counter.SYMBOL_ERROR.bit(), 0, 0, 0, false))
                .sweep()
                .stop();

        assertThat(verdict("cn1", 0, 1)).isEqualTo("no_evidence");
        assertThat(verdict("cn2", 0, 1)).isEqualTo("not_enough_data");
        assertThat(verdict("cn3", 0, 1)).isEqualTo("not_enough_data");
        assertThat(verdict("cn1", 0, 2)).isEqualTo("not_enough_data");
        assertThat(verdict("cn1", -9, -5)).isEqualTo("not_enough_data");
        assertThat(scenario.askOverAll("job", "cn1,cn[7-8]").text())
                .contains(": not enough data", "2 of 3 hosts could not be matched", "Not matched: cn7, cn8.");
    }

    @Test
    void errorsCountedMostlyBeforeAShortJobAreNotHeldAgainstIt() {
        scenario.add(cn(1), Counter.SYMBOL_ERROR, 5000).sweep().stop();

        assertThat(scenario.ask("job", "cn1", "--from=2026-03-01T12:00:08", "--to=" + timeOf(1))
                        .text())
                .contains(": not enough data", "includes time before the job");
    }

    @Test
    void aSavedListingGivesALineForEachJob() throws IOException {
        scenario.add(cn(2), Counter.SYMBOL_ERROR, 5000).sweep().stop();
        StringBuilder listing = new StringBuilder("\uFEFFJobID|NodeList|Start|End\r\n");
        for (int i = 1; i <= 5; i++) {
            listing.append("%d|cn%d|%s|%s\r\n".formatted(i, i, timeOf(0), timeOf(1)));
        }
        String file = "--file=" + Files.writeString(directory.resolve("jobs"), listing, StandardCharsets.UTF_16LE);

        assertThat(scenario.ask("job", file).text())
                .containsPattern("(?m)^1 .* no evidence\n2 .* affected .*errors")
                .containsPattern("(?m)^5 .* not enough data");
        assertThat(scenario.ask("job", "2", file).text()).startsWith("Job 2 on cn2: affected");
        assertThat(scenario.ask("job", "2", "cn1", file).text()).startsWith("Job 2 on cn1: no evidence");
    }

    @Test
    void aSlipInTheHostsIsAnError() {
        scenario.sweep().stop();

        assertThat(scenario.ask("job").status()).isEqualTo(2);
        assertThat(scenario.askOverAll("job", "cm1").err()).contains("No port matches", "cn1");
        assertThat(scenario.askOverAll("job", "leaf1").err()).contains("only switches");
        assertThat(scenario.askOverAll("job", "cn[1-99999999]").err()).contains("limit");
    }

    private static PortKey cn(int number) {
        return port(0x200 + 16L * number, 1);
    }

    private String verdict(String hosts, int fromSweep, int toSweep) {
        return job(hosts, fromSweep, toSweep).get("verdict").asText();
    }

    private JsonNode job(String hosts, int fromSweep, int toSweep) {
        return scenario.ask("job", hosts, "--from", timeOf(fromSweep), "--to", timeOf(toSweep), "--format=json")
                .json()
                .at("/jobs/0");
    }
}
