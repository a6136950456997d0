package org.fabtally.emulator.ibsim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.Capabilities;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.Redirect;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.LinkRate;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Preload;
import org.fabtally.peers.RealFiles;
import org.fabtally.peers.Scratch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real diagnostics read the emulator, so its layouts are judged by code that is not ours. */
class IbsimServerTest {
    private static final long LEAF = 0xA100;
    private static final PortKey HOST = new PortKey(0xB200, 1);
    private static final String LEAF_LID = "20";
    private static final String HOST_LID = "32";

    /** The preload library garbles the last 32 bytes of every reply. RegisterTest covers these. */
    private static final Set<Counter> GARBLED =
            Set.of(Counter.VL15_DROPPED, Counter.TRANSMIT_WAIT, Counter.QP1_DROPPED);

    private final String socketName = Preload.uniqueSocketName();
    private IbsimServer server;

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void ibnetdiscoverFindsEveryNodeCableAndRate() {
        Blueprint.Builder builder = oneSwitch();
        List<LinkRate> rates = List.of(
                new LinkRate(1, Speed.SDR),
                new LinkRate(8, Speed.DDR),
                new LinkRate(12, Speed.QDR),
                new LinkRate(4, Speed.FDR10),
                new LinkRate(4, Speed.FDR),
                new LinkRate(4, Speed.EDR),
                new LinkRate(2, Speed.HDR),
                new LinkRate(4, Speed.NDR));
        for (int i = 0; i < rates.size(); i++) {
            builder.addAdapter(0xC000 + 16 * i, "host " + i, 2).cable(LEAF, 3 + i, 0xC000 + 16 * i, 2, rates.get(i));
        }
        builder.add(NodePlan.of(NodeType.ROUTER, 0xD000, "router", 2))
                .cable(LEAF, 11, 0xD000, 1)
                .cable(LEAF, 12, 0xD000, 2)
                .cable(LEAF, 13, LEAF, 14);
        Blueprint served = builder.build();
        serve(served);

        String printed = run("ibnetdiscover");

        assertSame(Blueprints.parse(printed, "ibnetdiscover"), served);
        assertThat(printed).contains("enhanced port 0 lid 20 lmc 0", "lid 32 lmc 2");
        assertThat(Blueprints.parse(run("ibnetdiscover", "-g"), "-g").cables()).hasSameSizeAs(served.cables());
        assertThat(Blueprints.parse(run("ibnetdiscover", "-p"), "-p").cables()).hasSameSizeAs(served.cables());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ndr-gpu-622.topo",
                "hdr-mixed-speed-small.topo",
                "grouped-dual-port.topo",
                "loopback-cables.topo"
            })
    void ibnetdiscoverGivesARealTopologyBack(String file) {
        Blueprint served = Blueprints.read(RealFiles.path(file));
        serve(served);

        assertSame(Blueprints.parse(run("ibnetdiscover"), "ibnetdiscover"), served);
    }

    @Test
    void smpqueryReadsPortsByLidAndByPath() {
        serve(oneSwitch().build());
        server.withFabric(fabric -> {
            fabric.port(HOST).setLinkRate(new LinkRate(1, Speed.EDR));
            fabric.port(HOST).setPkeys(0x7FFF, 0x8012);
        });

        assertThat(fields("smpquery", "portinfo", HOST_LID, "1"))
                .containsEntry("Lid", HOST_LID)
                .containsEntry("LMC", "2")
                .containsEntry("LinkState", "Active")
                .containsEntry("PhysLinkState", "LinkUp")
                .containsEntry("LinkWidthActive", "1X")
                .containsEntry("LinkSpeedExtActive", "25.78125 Gbps")
                .containsEntry("LinkSpeedExtSupported", "14.0625 Gbps or 25.78125 Gbps or 53.125 Gbps");
        assertThat(fields("smpquery", "-D", "portinfo", "0,1", "9"))
                .containsEntry("LinkState", "Down")
                .containsEntry("PhysLinkState", "Polling");
        assertThat(fields("smpquery", "switchinfo", LEAF_LID)).containsEntry("EnhancedPort0", "1");
        assertThat(run("smpquery", "pkeys", HOST_LID)).contains("0x7fff 0x8012");
    }

    @Test
    void saqueryReadsRecords() {
        serve(oneSwitch().build());

        assertThat(run("saquery", "NodeRecord", HOST_LID))
                .contains("0x000000000000b200", "0x000000000000b201", "cn002");
        assertThat(run("saquery", "PortInfoRecord", LEAF_LID + "/2")).containsPattern("LinkState:\\.+Active");
        assertThat(run("saquery", "LinkRecord", LEAF_LID + "/2")).containsPattern("ToLID\\.+" + HOST_LID);
        assertThat(run("saquery", "SwitchInfoRecord", LEAF_LID)).containsPattern("LinearFDBCap\\.+0xC000");
    }

    @Test
    void perfqueryReadsEveryNarrowCounterInItsPlace() {
        serveWithCounts(1);

        Map<String, String> printed = fields("perfquery", HOST_LID, "1");

        for (Counter counter : Counter.FIRST_SET) {
            // libibmad takes the narrow QP1Dropped from the other half of its word, so it prints VL15Dropped twice.
            if (!counter.name().contains("CAST") && counter != Counter.QP1_DROPPED) {
                assertThat(printed).containsEntry(printedName(counter), Long.toString(distinct(counter, 1)));
            }
        }
    }

    @Test
    void perfqueryReadsErrorCountersOf64Bits() {
        serveWithCounts(1L << 40);

        Map<String, String> printed = fields("perfquery", "-x", HOST_LID, "1");

        for (Counter counter : Counter.FIRST_SET) {
            if (!GARBLED.contains(counter)) {
                assertThat(printed).containsEntry(printedName(counter), Long.toString(distinct(counter, 1L << 40)));
            }
        }
        server.withFabric(fabric -> fabric.setCapabilities(Capabilities.EXTENDED));
        assertThat(fields("perfquery", "-x", HOST_LID, "1"))
                .containsKey("portxmitdata")
                .doesNotContainKey("symbolerrorcounter");
    }

    @Test
    void perfqueryReadsTheTickAndEachDetailInItsPlace() {
        serve(oneSwitch().build());
        server.withFabric(fabric -> {
            fabric.add(HOST, Counter.SYMBOL_ERROR, 2);
            fabric.add(HOST, Counter.RECEIVE_ERRORS, 3);
            fabric.add(HOST, Counter.RECEIVE_SWITCH_RELAY_ERRORS, 5);
            fabric.add(HOST, Counter.TRANSMIT_DISCARDS, 7);
            fabric.add(HOST, Counter.TRANSMIT_WAIT, 70_000);
        });

        assertThat(run("perfquery", "--smplctl", HOST_LID, "1")).containsPattern("Tick:\\.+0x07");
        assertThat(run("perfquery", "--rcverr", HOST_LID, "1"))
                .containsPattern("LocalPhysicalErrors:\\.+3\n")
                .containsPattern("DLIDMappingErrors:\\.+5\n");
        assertThat(run("perfquery", "--xmtdisc", HOST_LID, "1")).containsPattern("HOQLifetimeLimitDiscards:\\.+7\n");
        assertThat(run("perfquery", "--vlxmitcounters", HOST_LID, "1")).containsPattern("Wait0:\\.+65535\n");
        server.withFabric(fabric -> fabric.port(HOST).setLinkRate(new LinkRate(4, Speed.EDR)));
        assertThat(run("perfquery", "--extended_speeds", HOST_LID, "1"))
                .containsPattern("FECCorrectableBlockCtrLane0:\\.+2000\n")
                .containsPattern("FECUncorrectableBlockCtrLane0:\\.+3\n");
    }

    @Test
    void perfqueryClearsTheCountersThatItSelects() {
        serveWithCounts(1);

        run("perfquery", "-R", HOST_LID, "1", "0x10208");

        server.withFabric(fabric -> assertThat(fabric.audit().clears().get(0).counters())
                .containsExactlyInAnyOrder(
                        Counter.RECEIVE_ERRORS, Counter.LOCAL_LINK_INTEGRITY_ERRORS, Counter.TRANSMIT_WAIT));
        assertThat(fields("perfquery", HOST_LID, "1"))
                .containsEntry("portrcverrors", "0")
                .containsEntry("symbolerrorcounter", Long.toString(distinct(Counter.SYMBOL_ERROR, 1)));

        run("perfquery", "-x", "-R", HOST_LID, "1");

        server.withFabric(
                fabric -> assertThat(fabric.audit().clears().get(1).counters()).containsAll(Counter.FIRST_SET));
    }

    @Test
    void perfqueryFollowsARedirection() {
        serveWithCounts(1);
        server.withFabric(fabric -> fabric.port(HOST)
                .redirect(Redirect.toQp(7), Redirect.to(fabric.subnetManager().spareLid(), 0x123456)));

        assertThat(fields("perfquery", "-x", HOST_LID, "1"))
                .containsEntry("symbolerrorcounter", Long.toString(distinct(Counter.SYMBOL_ERROR, 1)));
        server.withFabric(fabric ->
                assertThat(fabric.audit().count(Audit.Incident.REDIRECTED)).isGreaterThanOrEqualTo(2));
    }

    @Test
    void aProgramChoosesItsNodeAndLearnsWhenNobodyAnswers() {
        serve(oneSwitch().build());
        try (Scratch scratch = new Scratch()) {
            ProcessBuilder command =
                    Preload.command(socketName, scratch.path(), List.of("smpquery", "-D", "nodedesc", "0"));
            command.environment().put("SIM_HOST", "H-000000000000b200");
            assertThat(PeerProcess.run(command).successfulOut()).contains("cn002");
        }

        assertThat(Preload.run(socketName, "perfquery", "999", "1").exitStatus())
                .isNotZero();
    }

    @Test
    void aSocketNameInUseIsRefused() {
        serve(oneSwitch().build());

        assertThatThrownBy(() ->
                        IbsimServer.start(new EmulatedFabric(oneSwitch().build(), 1, System::nanoTime), socketName))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContaining("choose another");
    }

    private static Blueprint.Builder oneSwitch() {
        return Blueprint.builder()
                .addAdapter(0xB100, "cn001", 1)
                .add(NodePlan.of(NodeType.ADAPTER, HOST.guid(), "cn002", 1).withLid(1, 32, 2))
                .add(NodePlan.of(NodeType.SWITCH, LEAF, "leaf", 16)
                        .withEnhancedPort0()
                        .withLid(0, 20, 0))
                .cable(0xB100, 1, LEAF, 1)
                .cable(HOST.guid(), 1, LEAF, 2);
    }

    private void serve(Blueprint blueprint) {
        server = IbsimServer.start(new EmulatedFabric(blueprint, 1, System::nanoTime), socketName);
    }

    private void serveWithCounts(long scale) {
        serve(oneSwitch().build());
        server.withFabric(fabric -> {
            fabric.stopTraffic();
            fabric.port(HOST).clearCounters();
            for (Counter counter : Counter.FIRST_SET) {
                fabric.add(HOST, counter, distinct(counter, scale) * (counter.unit() == Counter.Unit.BYTES ? 4 : 1));
            }
        });
    }

    /** Different for each counter, and small enough for the two of 4 bits. */
    private static long distinct(Counter counter, long scale) {
        return scale * (Counter.FIRST_SET_COUNT + 1 - counter.id());
    }

    private static String printedName(Counter counter) {
        return counter.specificationName().toLowerCase(Locale.ROOT);
    }

    private String run(String... words) {
        return Preload.run(socketName, words).successfulOut();
    }

    /** Lines such as {@code Lid:......32}. perfquery's names are put in lower case, which it varies. */
    private Map<String, String> fields(String... words) {
        Map<String, String> fields = new HashMap<>();
        Pattern.compile("(?m)^(\\w+):\\.*(.*)$")
                .matcher(run(words))
                .results()
                .forEach(field -> fields.put(
                        words[0].equals("perfquery") ? field.group(1).toLowerCase(Locale.ROOT) : field.group(1),
                        field.group(2).strip()));
        return fields;
    }

    private static void assertSame(Blueprint found, Blueprint served) {
        assertThat(nodes(found)).isEqualTo(nodes(served));
        assertThat(cables(found)).isEqualTo(cables(served));
        assertThat(found.localPort()).isEqualTo(served.localPort());
    }

    private static Set<Object> nodes(Blueprint blueprint) {
        return blueprint.nodes().stream()
                .map(node -> List.of(
                        node.guid(),
                        node.type(),
                        node.description(),
                        node.portCount(),
                        node.product(),
                        node.enhancedPort0()))
                .collect(Collectors.toSet());
    }

    private static Set<Object> cables(Blueprint blueprint) {
        return blueprint.cables().stream()
                .map(cable -> Set.of(cable.a(), cable.b(), cable.rate()))
                .collect(Collectors.toSet());
    }
}
