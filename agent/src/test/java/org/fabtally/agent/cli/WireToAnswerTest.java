package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.model.Counter.RECEIVE_DATA_BYTES;
import static org.fabtally.model.Counter.SYMBOL_ERROR;
import static org.fabtally.model.Counter.TRANSMIT_DATA_BYTES;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.Capabilities;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.EmulatedNode.Silence;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mistakes that monitors have made, each followed from an emulated port through the store to a command's output. */
class WireToAnswerTest {
    private static final long LEAF = 0xA01;
    private static final PortKey ADMIN = new PortKey(0x100, 1);
    private static final PortKey CN1 = new PortKey(0x110, 1);
    private static final PortKey CN2 = new PortKey(0x120, 1);
    private static final Instant START = Instant.parse("2026-03-01T12:00:00Z");

    @TempDir
    Path directory;

    private final VirtualClock clock = new VirtualClock(START.toEpochMilli());
    private final Map<Setting, String> flags = new HashMap<>(Map.of(Setting.INTERVAL, "1s"));
    private EmulatedFabric fabric = idle(Blueprint.builder()
            .addAdapter(ADMIN.guid(), "admin mlx5_0", 1)
            .addAdapter(CN1.guid(), "cn001 mlx5_0", 1)
            .addAdapter(CN2.guid(), "cn002 mlx5_0", 1)
            .addSwitch(LEAF, "leaf1", 8)
            .cable(LEAF, 1, ADMIN.guid(), 1)
            .cable(LEAF, 2, CN1.guid(), 1, new LinkRate(4, Speed.EDR))
            .cable(LEAF, 3, CN2.guid(), 1, new LinkRate(2, Speed.HDR))
            .localPort(ADMIN)
            .build());
    private Store store;
    private VirtualCollector agent;

    @AfterEach
    void stop() {
        if (agent != null) {
            agent.close();
            store.close();
            agent = null;
        }
    }

    @Test
    void aThousandWordsAreFourThousandBytesAtEveryWidth() {
        sweep(1);
        fabric.add(CN1, TRANSMIT_DATA_BYTES, 4 * 1000);
        fabric.add(CN2, RECEIVE_DATA_BYTES, 4 * 1000);
        sweep(1);

        assertThat(counters("cn001").get("transmit_data_bytes")).hasToString("4000");
        assertThat(counters("cn002").get("receive_data_bytes")).hasToString("4000");
    }

    @Test
    void aRateIsAShareOfItsOwnLinkAndOneAboveItIsFlagged() {
        sweep(2);
        fabric.add(CN1, TRANSMIT_DATA_BYTES, 250_000_000);
        fabric.add(CN2, TRANSMIT_DATA_BYTES, 25_000_000_000L);
        sweep(1);

        assertThat(ask("top", "--from=" + START.plusMillis(1500), "--to=" + START.plusMillis(2500))
                        .text())
                .containsPattern("2 Gb/s \\(2%\\) +cn001.*4x EDR")
                .containsPattern("200 Gb/s \\(200%\\) +cn002.*2x HDR")
                .containsOnlyOnce("above the link's rate");
    }

    @Test
    void nothingIsClearedUnlessAskedForAndThenOnlyWhatIsNearlyFull() {
        fabric.setCapabilities(Capabilities.EXTENDED.withSharedRegisters());
        fabric.add(CN1, SYMBOL_ERROR, 7);
        fabric.add(CN2, SYMBOL_ERROR, 65_000);
        fabric.add(CN2, TRANSMIT_DATA_BYTES, 4000);
        sweep(3);
        assertThat(fabric.audit().clears()).isEmpty();

        stop();
        flags.put(Setting.CLEAR_COUNTERS, "true");
        sweep(3);

        assertThat(fabric.hardwareValue(CN1, SYMBOL_ERROR)).hasValue(7);
        assertThat(fabric.hardwareValue(CN2, SYMBOL_ERROR)).hasValue(0);
        assertThat(fabric.hardwareValue(CN2, TRANSMIT_DATA_BYTES)).hasValue(4000);
        assertThat(counters("cn002").get("symbol_error")).hasToString("65000");
    }

    @Test
    void eachCounterComesFromItsWidestSourceAndOneWithNoneIsAbsent() {
        fabric.node(CN1.guid()).setCapabilities(Capabilities.EXTENDED.withoutQp1Dropped());
        fabric.add(CN1, SYMBOL_ERROR, 9);
        fabric.add(CN1, TRANSMIT_DATA_BYTES, 4 * 0xFFFF_FFFFL);
        sweep(1);
        fabric.add(CN1, TRANSMIT_DATA_BYTES, 4000);
        sweep(1);

        JsonNode port = counters("cn001");
        assertThat(port.get("transmit_data_bytes").asLong()).isEqualTo(4 * 0xFFFF_FFFFL + 4000);
        assertThat(port.get("symbol_error")).hasToString("9");
        assertThat(port.get("link_downed")).hasToString("0");
        assertThat(port.get("qp1_dropped").isNull()).isTrue();
    }

    @Test
    void aPortThatRefusesSpoilsNoOtherAndIsOneEvent() {
        fabric.port(new PortKey(LEAF, 2)).refuseCounters(true);
        fabric.add(new PortKey(LEAF, 3), SYMBOL_ERROR, 5);
        sweep(20);

        assertThat(counters("leaf1:2").get("symbol_error").isNull()).isTrue();
        assertThat(counters("leaf1:3").get("symbol_error")).hasToString("5");
        assertThat(ask("events", "--format=csv", "--from=" + START).text()).containsOnlyOnce("counters_unsupported");
    }

    @Test
    void aPortWhoseStateNeverCameIsStillUnknownAfterARestart() {
        fabric.network()
                .dropRequests(request -> request.isSmp()
                        && request.attribute() == Request.PORT_INFO
                        && request.nodeGuid() == LEAF
                        && request.port() == 3);
        sweep(2);
        stop();
        sweep(2);

        assertThat(ports("leaf1:3")).containsPattern("leaf1:3 .* unknown");
        assertThat(counters("cn001").get("symbol_error")).hasToString("0");
    }

    @Test
    void countersAreReadWithTheManagementKeyWhereverItIs() {
        fabric.port(ADMIN).setPkeys(0x8001, 0xFFFF);
        fabric.add(CN1, SYMBOL_ERROR, 3);
        sweep(1);

        assertThat(counters("cn001").get("symbol_error")).hasToString("3");
        assertThat(fabric.audit().count(Audit.Incident.WRONG_P_KEY)).isZero();
    }

    @Test
    void aHostsAdaptersKeepTheirNamesAndANameMayFillItsField() {
        fabric.node(CN1.guid()).rename("gpu01 mlx5_0");
        fabric.node(CN2.guid()).rename("gpu01 mlx5_1");
        String full = "x".repeat(63) + "y";
        fabric.node(ADMIN.guid()).rename(full);
        sweep(1);

        assertThat(ask("counters", "gpu01", "--format=csv").text()).contains("gpu01 mlx5_0", "gpu01 mlx5_1");
        assertThat(ask("counters", full, "--format=csv").text()).contains(full);
    }

    @Test
    void anAdapterThatGetsItsNameLateHasOneHistoryUnderIt() {
        fabric.node(CN1.guid()).rename("MT4123 ConnectX6   Mellanox Technologies");
        fabric.add(CN1, SYMBOL_ERROR, 1);
        sweep(2);
        fabric.node(CN1.guid()).rename("cn007 mlx5_0");
        fabric.add(CN1, SYMBOL_ERROR, 1);
        sweep(3);

        JsonNode history = ask(
                        "history",
                        "cn007",
                        "--counter=symbol_error",
                        "--values=total",
                        "--from=" + START,
                        "--format=json")
                .json();
        assertThat(history.toString()).contains("cn007 mlx5_0");
        assertThat(history.findValuesAsText("symbol_error")).as("%s", history).containsExactly("1", "1", "2", "2", "2");
    }

    @Test
    void aListedPortWithNoFarEndIsDownAndTheRestIsRead() {
        fabric = idle(Blueprints.parse("""
                SW 9 22 0x0000000000000a01 4x QDR 'leaf1'
                SW 9 1 0x0000000000000a01 4x QDR - CA 5 1 0x0000000000000111 ( 'leaf1' - 'cn001' )
                CA 5 1 0x0000000000000111 4x QDR - SW 9 1 0x0000000000000a01 ( 'cn001' - 'leaf1' )
                """, "ports.txt"));
        sweep(1);

        assertThat(ports("leaf1:22")).containsPattern("leaf1:22 .* down");
        assertThat(counters("leaf1:1").get("symbol_error")).hasToString("0");
    }

    @Test
    void aHostThatStopsAnsweringIsNotSeenAndOneThatIsUnpluggedIsDown() {
        sweep(1);
        fabric.node(CN1.guid()).setSilence(Silence.ALL);
        fabric.port(CN2).pullCable();
        sweep(5);

        assertThat(ask("topology", "--format=json").json().get("links").findValuesAsText("state"))
                .containsExactly("up", "up", "down");
        assertThat(ports("cn001")).containsPattern("cn001 mlx5_0:1 .* not_seen");
        assertThat(fabric.audit().count(Audit.Incident.PERMISSIVE_LID)).isZero();
    }

    @Test
    void aTableThatTakesLongerThanTheFirstTimeoutIsWaitedFor() {
        flags.put(Setting.DISCOVERY, "sa");
        fabric.node(ADMIN.guid()).setDelay(Duration.ofSeconds(12), Duration.ofSeconds(12));
        start();
        agent.runFor(Duration.ofMinutes(3));

        assertThat(ports("cn002")).contains("2x HDR");
    }

    private EmulatedFabric idle(Blueprint blueprint) {
        EmulatedFabric made = new EmulatedFabric(blueprint, 1, clock::nanoTime);
        made.stopTraffic();
        return made;
    }

    private void start() {
        store = Store.open(directory, StoreSettings.DEFAULTS.withClock(() -> Instant.ofEpochMilli(clock.wallMs())));
        Settings settings = Settings.withoutFile(Site.of(null, null, Map.of("HOME", "/nonexistent")), flags);
        agent = new VirtualCollector(Configuration.collector(settings), fabric.attach(), store, clock);
    }

    private void sweep(int sweeps) {
        if (agent == null) {
            start();
        }
        agent.runSweeps(sweeps);
    }

    private JsonNode counters(String port) {
        return ask("counters", port, "--format=json").json().at("/ports/0");
    }

    private String ports(String selector) {
        return ask("topology", selector, "--list=ports").text();
    }

    private Outcome ask(String... words) {
        stop();
        List<String> all = new ArrayList<>(List.of(words));
        all.add("--data=" + directory);
        return Outcome.of(all.toArray(String[]::new));
    }
}
