package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.cli.Scenario.HDR;
import static org.fabtally.agent.cli.Scenario.port;
import static org.fabtally.agent.cli.Scenario.timeOf;
import static org.fabtally.model.Counter.LINK_DOWNED;
import static org.fabtally.model.Counter.QP1_DROPPED;
import static org.fabtally.model.Counter.RECEIVE_ERRORS;
import static org.fabtally.model.Counter.SYMBOL_ERROR;
import static org.fabtally.model.Counter.TRANSMIT_DATA_BYTES;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.fabtally.model.Event;
import org.fabtally.model.LinkRate;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Quality;
import org.fabtally.model.Speed;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueriesTest {
    private static final LinkRate EDR = new LinkRate(4, Speed.EDR);
    private static final PortKey LEAF_1 = port(0x10, 1);
    private static final PortKey LEAF_2 = port(0x10, 2);
    private static final PortKey CN1 = port(0x20, 1);
    private static final PortKey CN2 = port(0x30, 1);

    @TempDir
    Path directory;

    private Scenario fabric;

    @BeforeEach
    void twoHostsOnALeaf() {
        fabric = new Scenario(directory)
                .node(0x10, NodeType.SWITCH, "leaf1")
                .node(0x20, NodeType.ADAPTER, "cn001")
                .node(0x30, NodeType.ADAPTER, "cn002")
                .cable(LEAF_1, CN1, EDR)
                .cable(LEAF_2, CN2, HDR);
    }

    @Test
    void aRateIsShownInBitsAndAsAShareOfItsOwnLink() {
        fabric.sweep()
                .add(LEAF_1, TRANSMIT_DATA_BYTES, 2_500_000_000L)
                .add(LEAF_2, TRANSMIT_DATA_BYTES, 2_500_000_000L)
                .sweep()
                .stop();
        assertThat(fabric.askOverAll("top").text())
                .containsPattern("2.5 GB +2 Gb/s \\(2%\\) +leaf1:1 ")
                .containsPattern("2.5 GB +2 Gb/s \\(1%\\) +leaf1:2 ");
    }

    @Test
    void aRateAboveTheLinksIsFlaggedAndTwoLanesCarryHalf() {
        fabric.cable(LEAF_2, CN2, new LinkRate(2, Speed.HDR)).sweep();
        fabric.add(CN2, TRANSMIT_DATA_BYTES, 250_000_000_000L).sweep().stop();
        assertThat(fabric.askOverAll("top").text()).contains("200 Gb/s (200%)", "2x HDR", "above the link's rate");
    }

    @Test
    void noShareIsGivenOfALinkWhoseRateChanged() {
        fabric.sweep()
                .add(CN2, TRANSMIT_DATA_BYTES, 250_000_000_000L)
                .cable(LEAF_2, CN2, EDR)
                .sweep()
                .stop();
        assertThat(fabric.askOverAll("top", "--format=json")
                        .json()
                        .at("/0/ends/0/utilization")
                        .isNull())
                .isTrue();
    }

    @Test
    void aCableIsRankedOnceByItsHigherEndWhichComesFirst() {
        fabric.add(LEAF_1, SYMBOL_ERROR, 1000).sweep();
        fabric.add(CN2, SYMBOL_ERROR, 7).add(LEAF_2, SYMBOL_ERROR, 5).add(LEAF_1, SYMBOL_ERROR, 3);
        fabric.add(LEAF_1, LINK_DOWNED, 6).sweep().stop();

        JsonNode top = fabric.askOverAll("top", "--by", "SymbolErrorCounter", "--format=json")
                .json();
        assertThat(top).extracting(link -> link.get("value").asLong()).containsExactly(7L, 3L);
        assertThat(top.get(0).findValuesAsText("name")).containsExactly("cn002", "leaf1");
        assertThat(top.at("/0/ends/0/guid").asText()).isEqualTo("0x0000000000000030");
        assertThat(fabric.askOverAll("top", "--by=errors", "--limit=1").text())
                .contains("symbol_error=3 link_downed=6")
                .doesNotContain("cn002");
        assertThat(fabric.askOverAll("top", "--by=errors", "cn001", "--format=csv")
                        .text()
                        .lines())
                .hasSize(2)
                .last()
                .asString()
                .startsWith("0x0000000000000010,1,leaf1,9,0.9,,,")
                .contains(",0x0000000000000020,1,cn001,0,");
    }

    @Test
    void aCounterStuckAtItsCeilingIsNeverNoErrors() {
        Quality stuck = new Quality(RECEIVE_ERRORS.bit(), 0, 0, 0, false);
        fabric.add(CN1, RECEIVE_ERRORS, 65_535)
                .flag(CN1, stuck)
                .sweep()
                .flag(CN1, stuck)
                .sweep()
                .stop();
        assertThat(fabric.askOverAll("top", "--by=errors").text())
                .contains(">= 0", "cn001:1", "saturated:receive_errors");
        assertThat(fabric.askOverAll("top", "--by=symbol_error").text()).contains("did not rise on any of the 4 ports");
    }

    @Test
    void anEmptyRangeIsNotTakenForAQuietOne() {
        fabric.sweep().sweep().stop();
        Outcome early = fabric.ask("top", "--by=errors", "--to=2026-02-01");
        assertThat(early.text()).contains("No port has two readings");
        assertThat(early.err()).contains("2026-03-01 12:00:00 to 2026-03-01 12:00:10 UTC");
        assertThat(fabric.ask("top", "--by=errors", "--from=2026-03-02", "--to=2026-03-03")
                        .text())
                .contains("No port has two readings");
    }

    @Test
    void totalsAreExactZerosArePresentAndWhatIsUnsupportedOrUnreadIsAbsent() {
        fabric.lacks(CN1, QP1_DROPPED)
                .add(CN1, TRANSMIT_DATA_BYTES, -4)
                .silence(CN2)
                .sweep()
                .stop();
        JsonNode ports = fabric.ask("counters", "cn*", "--format=json").json().get("ports");
        assertThat(ports.at("/0/transmit_data_bytes").bigIntegerValue()).hasToString("18446744073709551612");
        assertThat(ports.at("/0/symbol_error")).hasToString("0");
        assertThat(ports.at("/0/qp1_dropped").isNull()).isTrue();
        assertThat(ports.at("/1/symbol_error").isNull()).isTrue();
        assertThat(fabric.ask("counters", "cn001").text())
                .contains("18,446,744,073,709,551,612")
                .containsPattern("qp1_dropped +-");
    }

    @Test
    void nodesThatShareANameAreListedNotSummed() {
        String name = "x".repeat(64);
        for (int i = 0; i < 4; i++) {
            PortKey twin = port(0x100 + 0x10 * i, 1);
            fabric.node(twin.guid(), NodeType.ADAPTER, name)
                    .cable(port(0x10, 3 + i), twin, HDR)
                    .add(twin, SYMBOL_ERROR, i + 1);
        }
        fabric.sweep().stop();
        JsonNode twins = fabric.ask("counters", name, "--format=json").json();
        assertThat(twins.findValuesAsText("symbol_error")).containsExactly("1", "2", "3", "4");
        assertThat(twins.findValuesAsText("node")).containsOnly(name);
    }

    @Test
    void thePastIsAnsweredAsItWas() {
        fabric.sweep().add(CN1, SYMBOL_ERROR, 2).sweep().add(CN1, SYMBOL_ERROR, 3);
        fabric.cable(port(0x10, 7), CN1, EDR)
                .set(LEAF_1, PortState.DOWN, CN1, EDR)
                .sweep()
                .stop();
        assertThat(fabric.ask("counters", "cn001", "--at", timeOf(1), "--counter=symbol_error", "--format=csv")
                        .text())
                .endsWith("2026-03-01T12:00:10.000Z,0x0000000000000020,1,cn001,0x0000000000000010,1,2,,,\n");
        assertThat(fabric.ask("topology", "cn001", "--at", timeOf(1)).text()).contains("leaf1:1");
        assertThat(fabric.ask("topology", "cn001").text()).contains("leaf1:7").doesNotContain("leaf1:1");
        assertThat(fabric.ask("topology", "--at=2026-01-01").err()).contains("No topology was known");
    }

    @Test
    void downIsToldFromNotSeenAndAPortWithNoCableIsListed() {
        fabric.sweep().set(LEAF_1, PortState.DOWN, CN1, EDR).set(CN1, PortState.NOT_SEEN, LEAF_1, EDR);
        fabric.set(LEAF_2, PortState.NOT_SEEN, CN2, HDR).set(CN2, PortState.NOT_SEEN, LEAF_2, HDR);
        fabric.set(port(0x10, 22), PortState.DOWN, null, LinkRate.UNKNOWN)
                .sweep()
                .stop();
        JsonNode links = fabric.ask("topology", "--format=json").json().get("links");
        assertThat(links.get(0).toString())
                .startsWith(
                        "{\"a\":{\"guid\":\"0x0000000000000010\",\"port\":1},\"b\":{\"guid\":\"0x0000000000000020\","
                                + "\"port\":1},\"width\":4,\"speed\":\"EDR\",\"up\":false");
        assertThat(links.findValuesAsText("state")).containsExactly("down", "not_seen");
        assertThat(fabric.ask("topology", "leaf1:22", "--list=ports").text()).containsPattern("leaf1:22 .* down");
    }

    @Test
    void aChartShowsGapsAndFlagsAndARateDividesByTheTimeThatPassed() {
        fabric.sweep()
                .add(CN1, TRANSMIT_DATA_BYTES, 1000)
                .sweep()
                .silence(CN1)
                .sweep()
                .silence(CN1)
                .sweep();
        fabric.add(CN1, TRANSMIT_DATA_BYTES, 1500).flag(CN1, Quality.GAP).sweep();
        fabric.flag(CN1, new Quality(0, TRANSMIT_DATA_BYTES.bit(), 0, 0, false))
                .sweep()
                .stop();

        assertThat(fabric.askOverAll("history", "cn001", "--format=json")
                        .json()
                        .findValuesAsText("transmit_data_bytes"))
                .containsExactly("null", "100", "50", "0");
        assertThat(fabric.askOverAll("history", "cn001", "--counter=xmit_data").text())
                .contains(
                        "rose by 2.5 kB, mean 400 b/s, peak 800 b/s",
                        "800 b/s ┤    ████░░░░░░░░\n",
                        "400 b/s ┤    ████░░░░░░░░████\n",
                        "0 └───────────────────G───R\n");
        assertThat(fabric.askOverAll("history", "group:All").text()).contains(" █░░GR ");
    }

    @Test
    void aStepKeepsSumsAndPeaksAndAStepShorterThanTheIntervalInventsNoGap() {
        fabric.sweep();
        for (long bytes : new long[] {0, 6000, 0, 300, 300, 300}) {
            fabric.add(CN1, TRANSMIT_DATA_BYTES, bytes).sweep();
        }
        fabric.stop();
        JsonNode rates = fabric.askOverAll("history", "cn001", "--step=30s", "--format=json")
                .json();
        assertThat(rates.get("resolution_ms").asLong()).isEqualTo(30_000);
        assertThat(rates.findValuesAsText("transmit_data_bytes")).containsExactly("null", "200", "30");
        assertThat(rates.findValuesAsText("peak_transmit_data_bytes")).containsExactly("null", "600", "30");
        assertThat(fabric.askOverAll("history", "cn001", "--step=30s", "--values=delta", "--format=json")
                        .json()
                        .findValuesAsText("transmit_data_bytes"))
                .containsExactly("null", "6000", "900");
        assertThat(fabric.askOverAll("history", "cn001", "--step=30s").text()).contains("4.8 kb/s ┤    ····");
        assertThat(fabric.askOverAll("history", "cn001", "--step=2s").text().lines())
                .filteredOn(line -> line.contains("░"))
                .singleElement()
                .asString()
                .contains("no reading");
    }

    @Test
    void eventsAreFoundFromEitherEndOfACableAndByKind() {
        fabric.sweep()
                .event(Event.Kind.LINK_DOWN, LEAF_1, "one")
                .event(Event.Kind.LINK_UP, LEAF_2, "two")
                .sweep()
                .stop();
        assertThat(fabric.askOverAll("events", "cn001", "--format=json").json().findValuesAsText("text"))
                .containsExactly("one");
        assertThat(fabric.askOverAll("events", "--kind=link_up", "--format=json")
                        .json()
                        .findValuesAsText("text"))
                .containsExactly("two");
    }

    @Test
    void tablesUseTheClientsZoneAndMachineOutputUtc() {
        fabric.sweep().stop();
        List<String> words = List.of("sweeps", "--data=" + directory, "--from=2026-03-01 21:00", "--to=2026-03-01");
        assertThat(Outcome.of(ZoneId.of("Asia/Tokyo"), words).text())
                .contains("2026-03-01 21:00:00 to 2026-03-02 00:00:00 Asia/Tokyo")
                .containsPattern("1 +2026-03-01 21:00:00");
        Outcome json = fabric.askOverAll("sweeps", "--format=json");
        assertThat(json.text())
                .startsWith("[{\"id\":1,\"time\":\"2026-03-01T12:00:00.000Z\",\"duration_ms\":1.5,\"ports_read\":4,"
                        + "\"ports_failed\":0,\"mads_sent\":4,");
        assertThat(json.err()).startsWith("Covers 2026-03-01 12:00:00");
    }

    @Test
    void theIncreasesOfAdjacentRangesAddUpWhenAReadingLiesOnTheirBorder() {
        for (int i = 0; i < 5; i++) {
            fabric.add(CN1, TRANSMIT_DATA_BYTES, 1000).sweep();
        }
        fabric.stop();
        String from = "--from=" + Scenario.timeOf(2);
        String to = "--to=" + Scenario.timeOf(4);
        for (String command : List.of("history", "export")) {
            assertThat(fabric.ask(command, "cn001", from, to, "--values=delta", "--format=json")
                            .json()
                            .findValuesAsText("transmit_data_bytes"))
                    .containsExactly("1000", "1000");
        }
        assertThat(fabric.ask("history", "cn001", from, to).text()).contains("rose by 2 kB");
    }

    @Test
    void aBarThatHoldsSeveralStepsIsNotCalledAnIncreasePerStep() {
        fabric.sweep().add(CN1, TRANSMIT_DATA_BYTES, 1000).sweep().stop();
        assertThat(fabric.askOverAll("history", "cn001", "--values=delta", "--step=1s")
                        .text())
                .startsWith("Increases since the reading before");
        assertThat(fabric.askOverAll("history", "cn001", "--values=delta", "--step=10s")
                        .text())
                .startsWith("Increases per 10s");
    }

    @Test
    void statusGivesNoFigureThatItCannotKnow() {
        fabric.sweep().sweep().stop();
        assertThat(fabric.ask("status").text())
                .contains("too few sweeps to tell its growth", "worked out from finer data")
                .doesNotContain(" 0 B");
        assertThat(fabric.ask("status", "--format=json")
                        .json()
                        .at("/storage/growth_bytes_per_day")
                        .isNull())
                .isTrue();
    }

    @Test
    void statusOfAStoppedDirectory() {
        fabric.sweep().sweep().stop();
        JsonNode status = fabric.ask("status", "--format=json").json();
        assertThat(status.get("state").asText()).isEqualTo("stopped");
        assertThat(status.at("/fabric/links_up").asInt()).isEqualTo(2);
        assertThat(status.at("/last_sweep/id").asInt()).isEqualTo(2);
        assertThat(status.at("/storage/tiers/raw/from").asText()).isEqualTo("2026-03-01T12:00:00.000Z");
        assertThat(fabric.ask("status", "--format=csv").text()).contains("\nfabric.adapters,2\n");
        assertThat(fabric.ask("status").text()).contains("not running", "1 switch, 2 adapters; 2 cables up");
    }
}
