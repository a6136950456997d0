package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.fabtally.agent.settings.Setting;
import org.fabtally.model.Counter;
import org.fabtally.peers.OpenSm;
import org.fabtally.peers.SimulatedFabric;
import org.fabtally.transport.source.ChannelSources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The real PerfMgr and fabtally on one ibsim fabric, set up by one opensm.conf. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PerfmgrBesideOpenSmTest {
    /** Every port has a cable. Both programs attach to the first node. */
    private static final String TOPOLOGY = """
            caguid=0x0002c90300000010
            Ca 1 "admin"
            [1] "leaf"[1]

            caguid=0xb8599f0300000020
            Ca 2 "node01 HCA-1"
            [1] "leaf"[2]
            [2] "spine"[2]

            switchguid=0x0002c90200000030
            Switch 3 "leaf" # "leaf" enhanced port 0 lid 10 lmc 0
            [1] "admin"[1]
            [2] "node01 HCA-1"[1]
            [3] "spine"[1]

            switchguid=0x0002c90200000040
            Switch 2 "spine" # "spine" base port 0 lid 11 lmc 0
            [1] "leaf"[3]
            [2] "node01 HCA-1"[2]
            """;

    private static final Pattern TIME = Pattern.compile("\\w{3} \\w{3} [ \\d]\\d \\d\\d:\\d\\d:\\d\\d \\d{4}");

    /** The sweeps' own traffic stays within the last six digits. What is in brackets counts if there are more. */
    private static final Pattern TRAFFIC_LINE =
            Pattern.compile("(?m)^( +(?:xmit|rcv)_(?:data|pkts) +: )(?:\\d{1,6} \\(.*\\)|(\\d+)\\d{6})");

    private static final Pattern TRAFFIC_CELLS = Pattern.compile("(?m)\\d{1,6}(?=(?:\t\\d+){4,7}$)");

    @TempDir
    Path folder;

    @Test
    void bothWriteTheSameDumpsAndGiveTheSameAnswers() throws IOException {
        Path names = Files.writeString(folder.resolve("names"), "0x0002c90200000040 \"spine (rack 2)\"\n");
        try (SimulatedFabric ibsim = SimulatedFabric.start(TOPOLOGY)
                .withOpenSm("perfmgr TRUE", "perfmgr_sweep_time_s 3600", "node_name_map_name " + names)) {
            OpenSm theirs = ibsim.openSm();
            setCounters(ibsim);
            LiveRun.await(() -> sweepShows(theirs, "(2.000TB)"));
            Path dump = ibsim.directory().resolve("opensm_port_counters.log");
            Map<Setting, String> flags = Map.of(Setting.OPENSM_CONF, ibsim.directory() + "/opensm.conf");
            try (LiveRun ours =
                    new LiveRun(folder.resolve("data"), flags, ChannelSources.ibsim(ibsim.socketName(), ""))) {
                assertSameDumps(theirs, ours, dump);
                assertThat(Files.readString(dump)).contains("spine (rack 2)\t0x2c90200000040\tTRUE\t2\t");
                assertThat(ours.ask("pm pe").text()).contains("vl15_dropped", "xmit_wait");
                assertSameAnswers(theirs, ours, "", "print_errors", "pe leaf", "pe admin", "pe 0xb8599f0300000020");
                assertSameAnswers(theirs, ours, "pc", "pc node01 HCA-1", "pc leaf:0", "print_counters leaf:9");
                assertSameAnswers(theirs, ours, "pc 0x2c90200000040:2", "pc nosuch", "pc 0x99", "pe nosuch");
                assertSameAnswers(theirs, ours, "dump_redir", "dump_redir 0x99", "clear_redir", "clear_redir 0x99");
                assertSameAnswers(theirs, ours, "clear_counters", "pe", "clear_inactive", "sweep_time 7200");
                LiveRun.await(() -> ours.sweeps() == 2);

                set(ibsim, "\"leaf\"[3] PortCounters.SymbolErrorCounter=4243");
                LiveRun.await(() -> sweepShows(theirs, ": 4242\n"));
                ours.sweep();
                assertThat(ours.ask("pm pe").text()).contains(": 4242");
                assertSameAnswers(theirs, ours, "pe");
                assertSameDumps(theirs, ours, dump);
                assertSameAnswers(theirs, ours, "disable", "clear_rm_nodes", "clear_query_cpi", "", "sweep");
            }
        }
    }

    private static void setCounters(SimulatedFabric ibsim) {
        int value = 1;
        for (Counter counter :
                Counter.in(Counter.bitsOf(Counter.Unit.ERRORS) & Counter.FIRST_SET_BITS & ~Counter.QP1_DROPPED.bit())) {
            // Below 10, at which OpenSM would clear the narrowest.
            set(ibsim, "\"leaf\"[3] PortCounters.%s=%d".formatted(counter.specificationName(), value));
            value = value % 9 + 1;
        }
        set(ibsim, "\"node01 HCA-1\"[2] PortCounters.PortRcvErrors=30000");
        set(ibsim, "\"node01 HCA-1\"[1] PortCounters.PortXmitWait=70000");
        long[] casts = {
            1023, 1024, 1_048_575, 123_456_789_012L, 1L << 50, (1L << 62) + 12_345, 999_999_999_999_999L, 16_777_217
        };
        for (int i = 0; i < casts.length; i++) {
            String port = List.of("\"leaf\"[1]", "\"leaf\"[2]", "\"spine\"[1]", "\"admin\"[1]")
                    .get(i / 2);
            set(
                    ibsim,
                    "%s PortCountersExtended.%s=%d"
                            .formatted(port, i % 2 == 0 ? "PortUnicastXmitPkts" : "PortUnicastRcvPkts", casts[i]));
        }
        set(ibsim, "\"spine\"[2] PortCountersExtended.PortXmitData=" + (460L << 28));
        set(ibsim, "\"spine\"[2] PortCountersExtended.PortRcvData=" + (1L << 39));
    }

    private static void set(SimulatedFabric ibsim, String assignment) {
        ibsim.console("PerformanceSet " + assignment);
    }

    private static boolean sweepShows(OpenSm openSm, String value) {
        if (openSm.console("pm pc").contains(value) && openSm.console("pm").contains("Sleeping")) {
            return true;
        }
        openSm.console("pm sweep");
        return false;
    }

    private static void assertSameDumps(OpenSm theirs, LiveRun ours, Path dump) throws IOException {
        for (String command : List.of("dump_counters", "dump_counters mach")) {
            assertThat(theirs.console("perfmgr " + command)).isEmpty();
            String expected = Files.readString(dump);
            Files.writeString(dump, "stale");
            assertThat(ours.ask("perfmgr " + command).text()).isEmpty();
            assertThat(comparable(Files.readString(dump))).as(command).isEqualTo(comparable(expected));
        }
    }

    private static void assertSameAnswers(OpenSm theirs, LiveRun ours, String... commands) {
        for (String command : commands) {
            String line = ("pm " + command).strip();
            assertThat(comparable(ours.ask(line).out())).as(line).isEqualTo(comparable(theirs.console(line)));
        }
    }

    /** Without times, and without the small amounts of traffic that the sweeps themselves make. */
    private static String comparable(String output) {
        String text = TIME.matcher(output).replaceAll("TIME");
        return TRAFFIC_CELLS
                .matcher(TRAFFIC_LINE.matcher(text).replaceAll("$1$2LITTLE"))
                .replaceAll("LITTLE");
    }
}
