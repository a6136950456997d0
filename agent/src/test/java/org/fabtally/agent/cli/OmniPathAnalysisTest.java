package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.collect.settings.ReadPolicy;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.ErrorCause;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands, on what the real collector stored of an emulated Omni-Path switch with eight hosts. */
class OmniPathAnalysisTest {
    private static final long LEAF = 0x100;
    private static final long START_MS = 1_772_366_400_000L;

    @TempDir
    static Path scratch;

    @BeforeAll
    static void record() throws IOException {
        Blueprint.Builder plan = Blueprint.builder().addSwitch(LEAF, "leaf", 8);
        for (int i = 1; i <= 8; i++) {
            plan.addAdapter(host(i).guid(), "cn" + i + " hfi1_0", 1).cable(LEAF, i, host(i).guid(), 1);
        }
        VirtualClock clock = new VirtualClock(START_MS);
        EmulatedFabric fabric =
                new EmulatedFabric(plan.localPort(host(1)).build().asOmniPath(), 1, clock::nanoTime);
        fabric.livePorts().forEach(port -> fabric.port(port).setTraffic(0));
        CollectorSettings usual = CollectorSettings.DEFAULTS;
        CollectorSettings settings = new CollectorSettings(
                usual.interval(),
                usual.timeout(),
                2,
                128,
                4,
                4,
                0,
                2048,
                false,
                usual.discovery(),
                usual.keys(),
                usual.names(),
                new ReadPolicy(true, true, true, 0x8007, 75));
        try (Store store = Store.open(
                        scratch.resolve("data"),
                        StoreSettings.DEFAULTS.withClock(InstantSource.fixed(Instant.ofEpochMilli(START_MS))));
                VirtualCollector collector = new VirtualCollector(settings, fabric.attach(), store, clock)) {
            fabric.port(host(7)).omniPath().raise(ErrorCause.receive(5));
            collector.runSweeps(3);
            fabric.port(host(7)).add(Counter.RECEIVE_ERRORS, 30);
            fabric.port(host(8)).pullCable();
            fabric.port(host(1)).add(Counter.LOCAL_LINK_INTEGRITY_ERRORS, 9_000_000);
            fabric.port(host(1)).omniPath().addOnVl(1, Counter.TRANSMIT_DATA_BYTES, 8000);
            fabric.port(host(2)).omniPath().addOnVl(2, Counter.TRANSMIT_DATA_BYTES, 800_000);
            fabric.port(host(2)).omniPath().setLinkQuality(2);
            fabric.port(host(3)).omniPath().setLanesDown(1);
            fabric.port(host(4)).omniPath().setCause(ErrorCause.receive(5));
            fabric.port(host(4)).add(Counter.RECEIVE_ERRORS, 40);
            fabric.port(host(5)).omniPath().raise(ErrorCause.uncorrectable(4));
            fabric.port(host(6)).omniPath().setLinkQuality(3);
            collector.runSweeps(3);
            fabric.port(host(6)).omniPath().setLinkQuality(5);
            fabric.port(host(8)).restoreCable();
            collector.runSweeps(3);
        }
        Files.writeString(scratch.resolve("site.toml"), """
                [virtual_fabrics]
                compute = "0-1"
                storage = { vls = [1, 2], members = ["cn[2-3]"] }
                """);
    }

    @Test
    void findingsRestOnQualityLanesAndErrorInfoAndNotOnReplays() throws IOException {
        assertThat(overAll("check", "cn1").status()).isZero();
        assertThat(overAll("check", "cn2").out())
                .startsWith("CRITICAL: Link quality 2 of 5 on cn2 hfi1_0 port 1 to leaf port 2");
        assertThat(finding("cn3").toString())
                .contains("\"slow\"", "3x OPA_25G instead of 4x", "cn3 hfi1_0 port 1 has lost 1 lane", "opaportconfig");
        assertThat(finding("cn4").toString())
                .contains("40 receive_errors", "ErrorInfo gave the cause", "DLID", "before touching the cable");
        assertThat(finding("cn5").toString()).contains("1 uncorrectable_errors", "inside the device");
        assertThat(finding("cn6").get("until").asText()).isEqualTo("2026-03-01T12:00:50.000Z");
        assertThat(overAll("check", "--evidence", "cn4").out())
                .contains("link_quality", "error_info", "fm_config_errors")
                .doesNotContain("symbol_error");
        assertThat(overAll("job", "cn[1-2]").out())
                .containsIgnoringCase("affected")
                .contains("Link quality 2");
    }

    @Test
    void aCauseThatThePortHeldWhenFirstReadDoesNotClearItsCable() throws IOException {
        assertThat(finding("cn7").toString())
                .contains("30 receive_errors", "perhaps of an earlier error", "Reseat")
                .doesNotContain("before touching the cable");
    }

    @Test
    void aLinkThatCameBackIsFlaggedButIsNoFindingAndNoUnexpectedClear() throws IOException {
        assertThat(overAll("export", "cn8", "--format=csv").text()).contains("reset:receive_errors");
        assertThat(json(overAll("top", "--by=unexpected_clear", "--format=json")))
                .isEmpty();
        assertThat(overAll("check", "cn8").out()).startsWith("OK");
    }

    @Test
    void maintenanceExcusesADipInQualityUnlessItFollowsARepair() {
        ask("mark", "maintenance", "cn6", "--at=2026-03-01T12:00:00Z", "--until=1m")
                .text();
        assertThat(overAll("check", "cn6").out()).startsWith("OK");
        ask("mark", "repaired", "cn6", "--at=2026-03-01T12:00:10Z").text();
        assertThat(overAll("check", "cn6").out()).contains("Link quality 3 of 5");
        // The other tests share this history.
        ask("mark", "undo", "1").text();
        ask("mark", "undo", "2").text();
    }

    @Test
    void aTimelineHasTheLowestLinkQuality() throws IOException {
        assertThat(json(overAll("timeline", "cn1", "cn6", "--step=0s", "--format=json"))
                        .findValuesAsText("link_quality"))
                .containsExactly("5", "5", "5", "3", "3", "3", "5", "5", "5");
    }

    @Test
    void rankingsKnowTheCategoriesAndGauges() throws IOException {
        assertThat(json(ask("top", "--by=integrity", "--image=newest", "--format=json")))
                .extracting(row -> row.get("value").asInt())
                .containsExactly(280, 100);
        assertThat(json(overAll("top", "--by=link_quality", "--format=json"))
                        .at("/0/ends/0/name")
                        .asText())
                .startsWith("cn2");
        assertThat(json(overAll("top", "--by=errors", "--format=json")))
                .extracting(row -> row.get("value").asInt())
                .containsExactly(40, 30, 1, 1);
        assertThat(overAll("top", "--by=transmit_wait").text()).contains("--by wait_share");
        assertThat(overAll("group", "All").text()).contains("bubble").doesNotContain("unsupported");
        assertThat(overAll("top", "--by=symbol_error").err()).contains("Omni-Path has no counter symbol_error");
        assertThat(overAll("counters", "--counter=symbol_error").err())
                .contains("Omni-Path has no counter symbol_error");
    }

    @Test
    void aVirtualFabricHasItsOwnPortsAndTheSumOfItsLanes() throws IOException {
        assertThat(overAll("group", "--kind=virtual_fabric", "--format=csv").text())
                .contains("vf/storage,virtual_fabric,4,4,0,\"1,2\"");
        JsonNode top = json(overAll("top", "--vf=storage", "--format=json"));
        assertThat(top).extracting(row -> row.get("value").asInt()).containsExactly(800_000);
        assertThat(top.at("/0/shared_vl").asBoolean()).isTrue();
        assertThat(json(overAll("top", "--vf=compute", "--format=json")))
                .extracting(row -> row.get("value").asInt())
                .containsExactly(8000);
        assertThat(overAll("top", "--vf=HIDDEN_VL15_VF", "--by=congestion").text())
                .contains("It is not above zero");
        assertThat(overAll("top", "--vl=3").err()).contains("no counters of VL 3", "virtual_lanes");
        assertThat(overAll("top", "--vf=storag").err()).contains("storage");
        assertThat(overAll("top", "--vl=1", "--by=integrity").status()).isEqualTo(2);
    }

    @Test
    void aClearOfAVirtualFabricLeavesThePortAndOtherLanesAlone() throws IOException {
        ask("clear", "--all", "--vf=compute").text();
        assertThat(List.of(
                        sent("cn1", "--vl=1"),
                        sent("cn1"),
                        sent("cn2", "--vf=storage"),
                        sent("cn1", "--vl=1", "--values=raw")))
                .containsExactly(0L, 8000L, 800_000L, 8000L);
        ask("clear", "cn2").text();
        assertThat(sent("cn2", "--vl=2")).isZero();
        assertThat(json(ask("counters", "cn2", "--format=json"))
                        .at("/ports/0/link_quality")
                        .asInt())
                .isEqualTo(2);
        ask("clear", "--all", "--undo").text();
        assertThat(sent("cn1", "--vl=0-2")).isEqualTo(8000);
    }

    @Test
    void aFrozenCopyKeepsLanesGaugesMtusAndSubnetManagers() throws IOException {
        ask("freeze", "--image=4").text();
        for (List<String> query : List.of(
                List.of("top", "--vf=storage"),
                List.of("top", "--by=integrity"),
                List.of("group", "All", "--list=links"))) {
            List<String> answers = Stream.of("--image=4", "--image=f1")
                    .map(image -> ask(Stream.concat(query.stream(), Stream.of(image, "--format=csv"))
                                    .toArray(String[]::new))
                            .text())
                    .toList();
            assertThat(answers.get(1)).isEqualTo(answers.get(0)).contains("cn2");
        }
        assertThat(json(ask("top", "--image=f1", "--format=json")).at("/0/mtu").asInt())
                .isPositive();
        assertThat(json(ask("image", "--image=f1", "--format=json")).get("other_sms"))
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a = 9",
                "a = \"\"",
                "a = { members = [\"x\"] }",
                "a = { vls = 1, hosts = \"x\" }",
                "\"a b\" = 1",
                "a = 1\nA = 2"
            })
    void aWrongVirtualFabricIsRefusedWithItsLine(String entry) throws IOException {
        Path file = Files.writeString(scratch.resolve("wrong.toml"), "[virtual_fabrics]\n" + entry);
        assertThat(Outcome.of("config", "check", "--config=" + file).err())
                .containsPattern("line [23]: 'virtual_fabrics\\.");
    }

    private static PortKey host(int number) {
        return new PortKey(0x200 + 16L * number, 1);
    }

    private static long sent(String... words) throws IOException {
        String[] all = Stream.concat(Stream.of("counters", "--format=json"), Stream.of(words))
                .toArray(String[]::new);
        return json(ask(all)).at("/ports/0/transmit_data_bytes").longValue();
    }

    private static JsonNode finding(String host) throws IOException {
        return json(overAll("check", host, "--format=json")).at("/findings/0");
    }

    private static JsonNode json(Outcome outcome) throws IOException {
        assertThat(outcome.out()).as(outcome.err()).isNotEmpty();
        return new ObjectMapper().readTree(outcome.out());
    }

    private static Outcome overAll(String... words) {
        return ask(
                Stream.concat(Stream.of(words), Stream.of("--from=2026-03-01T12:00:00Z", "--to=2026-03-01T12:01:21Z"))
                        .toArray(String[]::new));
    }

    private static Outcome ask(String... words) {
        List<String> all = new ArrayList<>(List.of(words));
        all.addAll(List.of("--data=" + scratch.resolve("data"), "--config=" + scratch.resolve("site.toml")));
        return Outcome.of(ZoneOffset.UTC, all);
    }
}
