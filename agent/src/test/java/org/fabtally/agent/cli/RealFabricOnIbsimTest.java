package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.Guids;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.RealFiles;
import org.fabtally.peers.SimulatedFabric;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code ./fabtally} on a production fabric's topology, in ibsim under OpenSM, with {@code perfquery} as the judge. */
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RealFabricOnIbsimTest {
    private static final String LAUNCHER = System.getProperty("fabtally.checkout") + "/fabtally";
    private static final Pattern PERFQUERY_LINE = Pattern.compile("(?m)^(\\w+):\\.+(\\d+)$");
    private static final int LINKED_PORTS = 25_704;
    private static final int SWITCHES = 666;

    /** The switch that programs attach to, so traffic crosses its uplink. */
    private static final long SWITCH = 0x1c34da0300728866L;

    private static final int UPLINK = 39;

    private static SimulatedFabric ibsim;
    private static String lid;

    @TempDir
    Path data;

    /** Shared, because OpenSM takes a while to route it; not {@code @BeforeAll}, so that each skipped test is named. */
    @BeforeEach
    @Timeout(900)
    void startOnce() {
        if (ibsim == null) {
            ibsim = SimulatedFabric.start(RealFiles.path("hdr-compute-5007.topo.xz"))
                    .withOpenSm();
            lid = fields(ibsim.run("smpquery", "-D", "portinfo", "0", "0"))
                    .get("Lid")
                    .toString();
        }
    }

    @AfterAll
    static void stop() {
        if (ibsim != null) {
            ibsim.close();
        }
    }

    @ParameterizedTest(name = "through libibumad: {0}")
    @ValueSource(booleans = {false, true})
    void readsEveryLinkedPortAndAgreesWithPerfquery(boolean throughLibibumad) {
        List<Counter> errors = Counter.in(FabricKind.INFINIBAND.errorBits() & ~Counter.QP1_DROPPED.bit());
        errors.forEach(counter -> set(UPLINK, counter, counter.id() - (throughLibibumad ? 7 : 6)));
        Map<String, Long> before = fields(ibsim.run("perfquery", "-x", lid, "" + UPLINK));
        run(throughLibibumad, "--interval=1s", "--sweeps=5");
        Map<String, Long> after = fields(ibsim.run("perfquery", "-x", lid, "" + UPLINK));

        JsonNode topology =
                Outcome.of("topology", "--format=json", "--data=" + data).json();
        assertThat(topology.get("nodes")).hasSize(5007);
        assertThat(topology.get("links")).hasSize(LINKED_PORTS / 2);
        assertThat(Outcome.of("sweeps", "--format=json", "--data=" + data).json())
                .hasSize(5)
                .allSatisfy(sweep -> {
                    assertThat(sweep.get("ports_failed").asInt()).isZero();
                    // Enhanced port 0 is read too.
                    assertThat(sweep.get("ports_read").asInt()).isBetween(LINKED_PORTS, LINKED_PORTS + SWITCHES);
                });
        List<Map<String, String>> rows = export(UPLINK);
        assertThat(rows).hasSize(5);
        Map<String, Long> narrow = fields(ibsim.run("perfquery", lid, "" + UPLINK));
        for (Map<String, String> row : rows) {
            for (Counter counter : errors) {
                assertThat(Long.parseLong(row.get(counter.label())))
                        .as(counter.label())
                        .isPositive()
                        .isEqualTo(narrow.get(counter.specificationName()));
            }
            for (Counter counter : Counter.FIRST_SET.subList(0, 4)) {
                long scale = counter.unit() == Counter.Unit.BYTES ? 4 : 1;
                String name = counter.specificationName();
                assertThat(Long.parseLong(row.get(counter.label())))
                        .as(name)
                        .isStrictlyBetween(before.get(name) * scale, after.get(name) * scale);
            }
            assertThat(row.get("qp1_dropped")).as("ibsim does not claim it").isEmpty();
        }
    }

    @Test
    void withClearingACounterPushedPastItsWidthSeveralTimesHasTheRightTotal() {
        int port = 2;
        set(port, Counter.RECEIVE_ERRORS, 11);
        for (int push = 0; push < 3; push++) {
            set(port, Counter.SYMBOL_ERROR, 60_000);
            run(push == 1, "--clear-counters", "--sweeps=1");
            assertThat(fields(ibsim.run("perfquery", lid, "" + port)))
                    .containsEntry("SymbolErrorCounter", 0L)
                    .containsEntry("PortRcvErrors", 11L);
        }

        List<Map<String, String>> rows = export(port);
        assertThat(rows).extracting(row -> row.get("symbol_error")).containsExactly("60000", "120000", "180000");
        assertThat(rows.get(2).get("quality")).contains("cleared:symbol_error");
    }

    private static void set(int port, Counter counter, long value) {
        ibsim.console("PerformanceSet \"S-%016x\"[%d] PortCounters.%s=%d"
                .formatted(SWITCH, port, counter.specificationName(), value));
    }

    private void run(boolean throughLibibumad, String... options) {
        // The long timeout is for a loaded machine; ibsim itself loses nothing.
        List<String> words =
                new ArrayList<>(List.of(LAUNCHER, "run", "--listen=off", "--set=timeout=30s", "--data=" + data));
        words.addAll(List.of(options));
        if (!throughLibibumad) {
            words.add("--ibsim");
        }
        PeerProcess.run(throughLibibumad ? ibsim.preloaded(words) : ibsim.direct(words))
                .successfulOut();
    }

    private List<Map<String, String>> export(int port) {
        List<String[]> lines = Outcome.of("export", "--format=csv", "--data=" + data, Guids.format(SWITCH) + ":" + port)
                .text()
                .lines()
                .map(line -> line.split(",", -1))
                .toList();
        List<Map<String, String>> rows = new ArrayList<>();
        for (String[] cells : lines.subList(1, lines.size())) {
            Map<String, String> row = new HashMap<>();
            for (int column = 0; column < cells.length; column++) {
                row.put(lines.get(0)[column], cells[column]);
            }
            rows.add(row);
        }
        return rows;
    }

    private static Map<String, Long> fields(String printed) {
        Map<String, Long> fields = new HashMap<>();
        for (Matcher line = PERFQUERY_LINE.matcher(printed); line.find(); ) {
            fields.put(line.group(1), Long.parseUnsignedLong(line.group(2)));
        }
        return fields;
    }
}
