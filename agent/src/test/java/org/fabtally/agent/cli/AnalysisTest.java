package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.cli.Scenario.HDR;
import static org.fabtally.agent.cli.Scenario.port;
import static org.fabtally.agent.cli.Scenario.timeOf;
import static org.fabtally.model.Counter.EXCESSIVE_BUFFER_OVERRUN_ERRORS;
import static org.fabtally.model.Counter.LINK_DOWNED;
import static org.fabtally.model.Counter.RECEIVE_CONSTRAINT_ERRORS;
import static org.fabtally.model.Counter.RECEIVE_DATA_BYTES;
import static org.fabtally.model.Counter.RECEIVE_ERRORS;
import static org.fabtally.model.Counter.RECEIVE_SWITCH_RELAY_ERRORS;
import static org.fabtally.model.Counter.SYMBOL_ERROR;
import static org.fabtally.model.Counter.TRANSMIT_CONSTRAINT_ERRORS;
import static org.fabtally.model.Counter.TRANSMIT_DATA_BYTES;
import static org.fabtally.model.Counter.TRANSMIT_DISCARDS;
import static org.fabtally.model.Counter.TRANSMIT_WAIT;
import static org.fabtally.model.Counter.VL15_DROPPED;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fabtally.model.LinkRate;
import org.fabtally.model.NodeType;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Quality;
import org.fabtally.model.Speed;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two hosts on a leaf with one uplink. A full link carries 250 GB between two sweeps. */
class AnalysisTest {
    private static final PortKey DOWN_1 = port(0x10, 1);
    private static final PortKey DOWN_2 = port(0x10, 2);
    private static final PortKey UP = port(0x10, 19);
    private static final PortKey CN1 = port(0x20, 1);
    private static final PortKey CN2 = port(0x30, 1);
    private static final PortKey SPINE = port(0x40, 1);
    private static final long PERCENT = 2_500_000_000L;

    @TempDir
    Path folder;

    private Scenario fabric;

    @BeforeEach
    void cable() {
        fabric = new Scenario(folder.resolve("data"))
                .node(0x10, NodeType.SWITCH, "leaf1")
                .node(0x20, NodeType.ADAPTER, "cn001")
                .node(0x30, NodeType.ADAPTER, "cn002")
                .node(0x40, NodeType.SWITCH, "spine1")
                .cable(DOWN_1, CN1, HDR)
                .cable(DOWN_2, CN2, HDR)
                .cable(UP, SPINE, HDR)
                .set(new Port(CN1, 0x21, 2, 0, PortState.ACTIVE, DOWN_1, HDR, HDR, List.of(0xffff, 0x8002), 0, false))
                .set(new Port(CN2, 0x31, 3, 0, PortState.ACTIVE, DOWN_2, HDR, HDR, List.of(0x7fff), 0, false))
                .sweep();
    }

    @Test
    void scoresFollowTheFormulasAndCountsArePerTenSeconds() {
        fabric.add(CN1, RECEIVE_ERRORS, 2).add(CN1, LINK_DOWNED, 1).add(DOWN_1, EXCESSIVE_BUFFER_OVERRUN_ERRORS, 1);
        fabric.add(UP, TRANSMIT_WAIT, 1000)
                .add(UP, TRANSMIT_DATA_BYTES, 396_000)
                .add(UP, TRANSMIT_DISCARDS, 1);
        fabric.add(CN2, TRANSMIT_CONSTRAINT_ERRORS, 3).add(DOWN_2, RECEIVE_CONSTRAINT_ERRORS, 4);
        fabric.add(SPINE, VL15_DROPPED, 2).add(SPINE, RECEIVE_SWITCH_RELAY_ERRORS, 9);
        fabric.sweep().sweep().stop();

        assertThat(List.of("integrity", "congestion", "sma_congestion", "security", "routing"))
                .extracting(by ->
                        json("top", "--by", by, "--image=2").at("/0/value").asDouble())
                .containsExactly(325.0, 200.0, 20.0, 7.0, 9.0);
        JsonNode twice = overAll("top", "--by=integrity");
        assertThat(twice.at("/0/value").asDouble()).isEqualTo(162.5);
        assertThat(twice.at("/0/ends/0/name").asText()).isEqualTo("cn001");
        assertThat(overAll("top", "--by=congestion").at("/0/value").asDouble()).isEqualTo(150);
        assertThat(fabric.ask("top", "--by=congestion", "--image=2").text()).contains("~200", "wait_tick_bytes");
        assertThat(json("top", "--by=integrity", "--image=newest")).isEmpty();
    }

    @Test
    void missingLanesScoreAlikeOverAnyRange() {
        LinkRate half = new LinkRate(2, Speed.HDR);
        fabric.set(new Port(UP, 0x11, 1, 0, PortState.ACTIVE, SPINE, half, HDR, List.of(), 0, false));
        fabric.set(new Port(SPINE, 0x41, 4, 0, PortState.ACTIVE, UP, half, HDR, List.of(), 0, false));
        fabric.sweep().add(UP, TRANSMIT_DATA_BYTES, 75 * PERCENT).sweep().stop();
        assertThat(overAll("top", "--by=integrity").at("/0/value").asDouble()).isEqualTo(200);
        assertThat(json("image").get("downgraded_ports").asInt()).isEqualTo(2);
        assertThat(overAll("top", "--by=utilization").at("/0/value").asDouble())
                .as("against four lanes for one sweep and two for the other")
                .isEqualTo(0.5);
    }

    @Test
    void lanesThatNoCableHasAreNotMissing() {
        LinkRate twelve = new LinkRate(12, Speed.HDR);
        fabric.set(new Port(UP, 0x11, 1, 0, PortState.ACTIVE, SPINE, HDR, twelve, List.of(), 0, false));
        fabric.set(new Port(SPINE, 0x41, 4, 0, PortState.ACTIVE, UP, HDR, twelve, List.of(), 0, false));
        fabric.sweep().stop();

        assertThat(overAll("top", "--by=integrity")).isEmpty();
        assertThat(json("image").get("downgraded_ports").asInt()).isZero();
    }

    @Test
    void aConditionOnAFullCounterSaysThatItCannotTell() {
        fabric.flag(CN2, new Quality(SYMBOL_ERROR.bit(), 0, 0, 0, false))
                .sweep()
                .stop();

        assertThat(fabric.askOverAll("top", "--where=symbol_error > 0").err()).contains("is full on 1 port");
        assertThat(fabric.askOverAll("top", "--where=receive_errors > 0").err()).doesNotContain("is full");
    }

    @Test
    void whatHasNoSourceIsUnsupportedAndWhatIsSaturatedIsALowerBound() {
        fabric.lacks(CN1, TRANSMIT_WAIT).lacks(CN1, TRANSMIT_DISCARDS).lacks(UP, TRANSMIT_WAIT);
        fabric.add(UP, TRANSMIT_DISCARDS, 1).flag(CN2, new Quality(SYMBOL_ERROR.bit(), 0, 0, 0, false));
        fabric.sweep().stop();

        assertThat(fabric.ask("top", "--by=bubble").err()).contains("unsupported");
        assertThat(overAll("top", "--by=congestion").at("/0/ends/0/unsupported").asText())
                .isEqualTo("transmit_wait");
        assertThat(overAll("top", "--by=integrity").at("/0/ends/0/lower_bound").asBoolean())
                .isTrue();
        JsonNode categories = overAll("group", "All").at("/health/internal/categories");
        assertThat(categories.at("/bubble/max").isNull()).isTrue();
        assertThat(categories.at("/congestion/no_source").asInt()).isEqualTo(1);
        assertThat(categories.at("/congestion/buckets")).hasToString("[4,0,0,0,1]");
        assertThat(categories.at("/integrity/lower_bound").asBoolean()).isTrue();
    }

    @Test
    void conditionsJudgeEachEndAloneAndPagesAddUp() {
        send(CN1, DOWN_1, 90).send(CN2, DOWN_2, 30).send(DOWN_2, CN2, 20).send(UP, SPINE, 60);
        fabric.add(DOWN_1, SYMBOL_ERROR, 5).add(UP, SYMBOL_ERROR, 1).sweep().stop();

        assertThat(firstEnds("--where=utilization > 50% and symbol_error >= 1")).containsExactly("leaf1:19");
        assertThat(firstEnds("--where=utilization>0.8 OR symbol_error>0 and utilization>50%"))
                .containsExactly("cn001:1", "leaf1:19");
        assertThat(firstEnds("--where=symbol_error > 0", "group:HFIs")).isEmpty();
        assertThat(firstEnds("--by=utilization", "--start=1", "--limit=1")).containsExactly("leaf1:19");
        assertThat(firstEnds("--by=utilization_low")).containsExactly("leaf1:1", "spine1:1", "leaf1:2");
        for (String wrong :
                List.of("utilization > 80", "integrity > 5%", "utilization", "nothing > 1", "routing > 1 or")) {
            assertThat(fabric.ask("top", "--where", wrong).status()).as(wrong).isEqualTo(2);
        }
    }

    @Test
    void statusesAreListedAndCounted() {
        fabric.set(new Port(port(0x10, 0), 0x11, 1, 0, PortState.ACTIVE, null, HDR, HDR, List.of(), 0, false));
        fabric.silence(port(0x10, 0)).silence(CN2).flag(UP, new Quality(0, SYMBOL_ERROR.bit(), 0, 0, false));
        fabric.add(DOWN_2, RECEIVE_DATA_BYTES, 40 * PERCENT).sweep().stop();

        assertThat(firstEnds("--by=no_response")).containsExactly("cn002:1");
        assertThat(firstEnds("--by=unexpected_clear")).containsExactly("leaf1:19");
        assertThat(firstEnds("--by=skipped")).containsExactly("leaf1:0");
        assertThat(firstEnds("--by=utilization")).as("the far end stands in").containsExactly("cn002:1");
        assertThat(fabric.ask("image", "--format=csv").text())
                .contains(
                        "\nlinks,3\n",
                        "\nswitch_ports,5\n",
                        "no_response_nodes,1",
                        "skipped_ports,1",
                        "unexpected_clear_ports,1");
    }

    @Test
    void imagesAreFoundByIdOffsetAndTime() {
        for (int i = 0; i < 299; i++) {
            fabric.sweep();
        }
        fabric.stop();
        assertThat(List.of(
                        "--image=1",
                        "--image=137",
                        "--image=-299",
                        "--offset=-1",
                        "--image=5 --offset=200",
                        "--at=2026-03-01T12:00:25Z"))
                .extracting(words ->
                        json(("image " + words).split(" ", -1)).get("image").asInt())
                .containsExactly(1, 137, 1, 299, 205, 3);
        for (String none : List.of("--image=301", "--offset=1", "--image=-300", "--at=2020-01-01", "--image=f1")) {
            assertThat(fabric.ask("image", none).err()).as(none).contains("There is no");
        }
        assertThat(fabric.ask("image", "--image=2", "--from=-1h").status()).isEqualTo(2);
    }

    @Test
    void aLeafsUplinksGiveACapacityReport() {
        for (int i = 0; i < 20; i++) {
            send(UP, SPINE, i == 3 ? 100 : i == 9 ? 90 : 10).send(SPINE, UP, 5);
            fabric.sweep();
        }
        fabric.stop();
        JsonNode traffic = overAll("group", "uplinks/leaf1").get("traffic");
        assertThat(List.of("mean", "p95", "peak", "above_80_percent_ms", "observed_ms"))
                .extracting(name -> traffic.at("/send/load").get(name).asDouble())
                .containsExactly(0.185, 0.9, 1.0, 20_000.0, 200_000.0);
        assertThat(traffic.at("/send/buckets")).hasToString("[0,1,0,0,0,0,0,0,0,0]");
        assertThat(traffic.at("/receive/utilization").asDouble()).isEqualTo(0.05);
        assertThat(traffic.at("/internal/utilization").isNull()).isTrue();
        JsonNode byMinute = overAll("group", "--list=load", "--kind=uplinks", "--step=1m");
        assertThat(byMinute.findValuesAsText("group")).containsExactly("uplinks/leaf1", "uplinks/leaf1");
        assertThat(List.of("mean", "peak", "port_peak"))
                .extracting(name -> byMinute.get(0).get(name).asDouble())
                .containsExactly(0.185, 0.25, 1.0);
    }

    @Test
    void groupsFromTheSettingsNestAndPassOverAbsentMembers() throws IOException {
        fabric.add(CN1, SYMBOL_ERROR, 3).sweep().stop();
        String config = config("""
                [groups]
                io = ['cn001', 'gone[1-4]']
                Rack = ['group:io', 'leaf1:1']
                loop = ['group:loop']
                [weights]
                symbol_error = 7
                """.replace("\n", "\r\n"));
        assertThat(overAll("group", "rack", config).get("internal_ports").asInt())
                .isEqualTo(2);
        assertThat(json("counters", "group:io", config).findValuesAsText("node"))
                .containsExactly("cn001");
        assertThat(overAll("top", "--by=integrity", config).at("/0/value").asInt())
                .isEqualTo(21);
        assertThat(fabric.ask("counters", "group:loop", config).err()).contains("contains itself");
        assertThat(fabric.ask("group", "rac", config).err()).contains("Did you mean 'Rack'");
        assertThat(fabric.ask("group", config("[groups]\nall = ['x']")).err()).contains("line 2", "built-in");
    }

    @Test
    void aPartitionHasItsEndPortsAndTheSwitchPortsFacingThem() {
        fabric.sweep().stop();
        JsonNode ports = overAll("group", "pkey:0x8002", "--list=ports");
        assertThat(ports.findValuesAsText("node")).containsExactly("cn001", "leaf1");
        assertThat(ports.findValuesAsText("partitions")).containsOnly("0x0002 0x7fff");
        assertThat(overAll("group", "partition/0x7fff", "--list=nodes").findValuesAsText("ports"))
                .containsExactly("1", "1", "1-2");
        assertThat(overAll("group", "SWs", "--list=links").findValuesAsText("side"))
                .containsExactly("external", "external", "internal");
    }

    @Test
    void aFrozenImageAnswersAsItsSweepDid() {
        send(CN1, DOWN_1, 40);
        fabric.add(CN2, RECEIVE_ERRORS, 2).silence(SPINE).flag(UP, new Quality(SYMBOL_ERROR.bit(), 0, 0, 0, true));
        fabric.sweep().sweep().stop();
        assertThat(json("freeze", "--image=2").at("/0/id").asText()).isEqualTo("f1");
        for (String query :
                List.of("top --by=integrity", "group SWs", "image", "counters", "counters --values=delta cn002")) {
            assertThat(fabric.ask((query + " --format=csv --image=f1").split(" ", -1))
                            .text()
                            .replace("frozen,f1", "frozen,"))
                    .isEqualTo(fabric.ask((query + " --format=csv --image=2").split(" ", -1))
                            .text());
        }
        assertThat(json("image", "--image=f1", "--offset=1").get("image").asInt())
                .isEqualTo(3);
    }

    @Test
    void aFrozenImageOutlivesRetentionWhileOtherImagesBecomeMinutes() {
        for (int i = 0; i < 900; i++) {
            fabric.add(CN1, SYMBOL_ERROR, 2).sweep();
        }
        fabric.stop();
        fabric.ask("freeze", "--image=32").text();
        Duration year = Duration.ofDays(365);
        StoreSettings brief = StoreSettings.DEFAULTS
                .withRetention(Duration.ofMinutes(1), year, year)
                .withClock(InstantSource.fixed(Scenario.START.plusSeconds(9000)));
        try (Store store = Store.open(folder.resolve("data"), brief)) {
            store.settle();
        }
        assertThat(json("counters", "cn001", "--values=delta", "--image=f1").findValuesAsText("symbol_error"))
                .containsExactly("2");
        JsonNode minute = json("counters", "cn001", "--values=delta", "--at=" + timeOf(31), "--offset=-1");
        assertThat(minute.get("resolution_ms").asInt()).isEqualTo(60_000);
        assertThat(minute.get("time").asText()).isEqualTo("2026-03-01T12:05:00.000Z");
        assertThat(minute.findValuesAsText("symbol_error")).containsExactly("12");
    }

    @Test
    void aClearMovesAMarkAndLeavesTheHistoryAlone() {
        fabric.add(CN1, SYMBOL_ERROR, 5)
                .add(CN1, LINK_DOWNED, 1)
                .add(CN2, SYMBOL_ERROR, 8)
                .sweep()
                .stop();
        assertThat(fabric.ask("clear").status()).isEqualTo(2);
        assertThat(fabric.ask("clear", "cn001", "--counter=symbol_error").text())
                .contains("on 1 port");

        assertThat(json("counters", "cn00*").findValuesAsText("symbol_error")).containsExactly("0", "8");
        assertThat(json("counters", "cn001").at("/ports/0/link_downed").asInt()).isEqualTo(1);
        for (String values : List.of("--values=total", "--values=delta", "--from=" + timeOf(0))) {
            assertThat(json("counters", "cn001", values).findValuesAsText("symbol_error"))
                    .containsExactly("5");
        }
        assertThat(json("clear", "--all", "--undo").get("ports").asInt()).isEqualTo(1);
        assertThat(json("counters", "cn001").findValuesAsText("symbol_error")).containsExactly("5");
        assertThat(fabric.ask("counters", "--values=raw").err()).contains("not known");
    }

    @Test
    void everyCommandInTheManualsTableOfQueriesAnswersInEveryFormat() throws IOException {
        send(CN1, DOWN_1, 90);
        fabric.add(CN1, SYMBOL_ERROR, 500).sweep().stop();
        String manual = Files.readString(Path.of(System.getProperty("fabtally.checkout"), "docs/from-opafm.md"));
        String table = manual.substring(manual.indexOf("## Queries"));
        List<String> commands = Pattern.compile("`fabtally ([^`]+)`")
                .matcher(table)
                .results()
                .map(found -> found.group(1))
                .toList();
        assertThat(commands).hasSizeGreaterThan(24);
        int round = 0;
        for (String format : List.of("table", "json", "csv")) {
            for (String command : commands) {
                // Each round freezes and moves once, and so uses two ids.
                String renumbered =
                        command.replace(" f2", " F" + (2 * round + 2)).replace(" f1", " F" + (2 * round + 1));
                List<String> words = new ArrayList<>();
                for (Matcher word = Pattern.compile("'([^']*)'|(\\S+)").matcher(renumbered); word.find(); ) {
                    words.add(word.group(word.group(1) != null ? 1 : 2));
                }
                words.add("--format=" + format);
                Outcome outcome = fabric.ask(words.toArray(String[]::new));
                assertThat(outcome.status()).as(command + ": " + outcome.err()).isZero();
                assertThat(outcome.out()).as(command).isNotBlank().doesNotContain("NaN", "Infinity");
            }
            round++;
        }
    }

    private AnalysisTest send(PortKey from, PortKey to, int percent) {
        fabric.add(from, TRANSMIT_DATA_BYTES, percent * PERCENT).add(to, RECEIVE_DATA_BYTES, percent * PERCENT);
        return this;
    }

    private String config(String text) throws IOException {
        return "--config=" + Files.writeString(folder.resolve("site.toml"), text);
    }

    private List<String> firstEnds(String... options) {
        List<String> ends = new ArrayList<>();
        json(with(options, "top", "--image=newest"))
                .forEach(link -> ends.add(link.at("/ends/0/name").asText() + ":" + link.at("/ends/0/port")));
        return ends;
    }

    private JsonNode json(String... words) {
        return fabric.ask(with(new String[] {"--format=json"}, words)).json();
    }

    private JsonNode overAll(String... words) {
        return fabric.askOverAll(with(new String[] {"--format=json"}, words)).json();
    }

    private static String[] with(String[] last, String... first) {
        return Stream.of(first, last).flatMap(Stream::of).toArray(String[]::new);
    }
}
