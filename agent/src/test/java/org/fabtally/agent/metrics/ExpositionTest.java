package org.fabtally.agent.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.fabtally.agent.settings.Setting;
import org.fabtally.emulator.Capabilities;
import org.fabtally.emulator.EmulatedNode;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Guids;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.fabtally.storage.StoreSettings;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpositionTest {
    @TempDir
    Path folder;

    private Rig rig;

    @BeforeEach
    void start() {
        rig = new Rig(folder.resolve("data")).sweep(2);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void everyLinkedPortHasItsTrueTotalsAndOneUplink() {
        rig.fabric.add(rig.host(1), Counter.SYMBOL_ERROR, 7);
        List<Sample> all = rig.sweep(1).scrape();

        assertThat(rig.fabric.livePorts()).hasSize(96);
        for (PortKey port : rig.fabric.livePorts()) {
            List<Sample> own = of(port, all);
            String prefix = "infiniband_" + kindOf(port) + "_";
            for (Counter counter : Counter.FIRST_SET) {
                Sample total = only(prefix + "port_" + counter.label() + "_total", own);
                assertThat(total.labels()).containsOnlyKeys("__name__", "guid", "port");
                assertThat(total.value().longValueExact()).isEqualTo(rig.fabric.trueCountAtLastRead(port, counter));
            }
            PortKey far = rig.peerOf(port);
            assertThat(only(prefix + "uplink_info", own).labels())
                    .containsEntry(kindOf(port), rig.store.topology().nameOf(port.guid()))
                    .containsEntry("uplink", rig.store.topology().nameOf(far.guid()))
                    .containsEntry("uplink_guid", guidOf(far))
                    .containsEntry("uplink_type", kindOf(far).equals("hca") ? "CA" : "SW")
                    .containsEntry("uplink_port", "" + far.number())
                    .containsEntry("uplink_lid", "" + rig.fabric.port(far).lid());
        }
        assertThat(guidOf(rig.host(1))).isNotEqualTo(Guids.format(rig.host(1).guid()));
        assertThat(all).noneMatch(sample -> sample.label("port").equals("0"));
        assertThat(named("infiniband_exporter_collect_errors", all))
                .extracting(sample -> sample.label("collector") + "=" + sample.value())
                .containsExactlyInAnyOrder("switch=0", "hca=0", "ibnetdiscover=0");
    }

    @ParameterizedTest
    @CsvSource({"4, QDR, 4e9, 5e9", "4, EDR, 12.5e9, 12890625000", "2, HDR, 12.5e9, 12.5e9", "4, HDR, 25e9, 25e9"})
    void eachPortHasItsOwnRate(int width, Speed speed, BigDecimal rate, BigDecimal raw) {
        PortKey host = rig.host(1);
        rig.fabric.port(host).setLinkRate(new LinkRate(width, speed));
        List<Sample> all = rig.sweep(3).scrape();

        List<Sample> leaf = of(rig.peerOf(host), all);
        assertThat(only("infiniband_switch_port_rate_bytes_per_second", leaf).value())
                .isEqualByComparingTo(rate);
        assertThat(only("infiniband_switch_port_raw_rate_bytes_per_second", leaf)
                        .value())
                .isEqualByComparingTo(raw);
        Sample hca = only("infiniband_hca_rate_bytes_per_second", ofDevice(host, all));
        assertThat(hca.labels()).containsOnlyKeys("__name__", "guid");
        assertThat(hca.value()).isEqualByComparingTo(rate);
    }

    @Test
    void whatIsUnsupportedSilentOrDownHasNoTotal() {
        PortKey pulled = rig.peerOf(rig.host(1));
        PortKey silent = rig.host(5);
        PortKey refusing = rig.peerOf(rig.host(9));
        PortKey narrow = rig.host(13);
        rig.fabric.port(pulled).pullCable();
        rig.fabric.node(silent.guid()).setSilence(EmulatedNode.Silence.PERFMGT);
        rig.fabric.port(refusing).refuseCounters(true);
        rig.fabric.node(narrow.guid()).setCapabilities(Capabilities.NARROW);
        rig.fabric.node(narrow.guid()).reboot(Duration.ofSeconds(25));
        rig.sweep(8).fabric.add(narrow, Counter.SYMBOL_ERROR, 70_000);
        List<Sample> all = rig.sweep(1).scrape();

        assertThat(of(pulled, all))
                .extracting(sample -> sample.name() + "=" + sample.value())
                .containsExactly("infiniband_switch_port_state=0");
        assertThat(ofDevice(silent, all)).noneMatch(sample -> sample.name().endsWith("_total"));
        assertThat(only("infiniband_hca_up", ofDevice(silent, all)).value()).isZero();
        assertThat(only("infiniband_hca_collect_timeout", ofDevice(silent, all)).value())
                .isOne();
        assertThat(only("infiniband_switch_collect_error", ofDevice(refusing, all))
                        .value())
                .isOne();
        assertThat(only("infiniband_switch_up", ofDevice(refusing, all)).value())
                .isOne();
        assertThat(of(narrow, all))
                .extracting(Sample::name)
                .contains("infiniband_hca_port_transmit_packets_total")
                .doesNotContain("infiniband_hca_port_unicast_transmit_packets_total");
        assertThat(named("fabtally_port_saturated", of(narrow, all)))
                .extracting(sample -> sample.label("counter"))
                .contains("symbol_error");
    }

    @Test
    void waitTicksGiveTheTrueShareOfTimeOnOmniPath() {
        try (Rig omniPath =
                new Rig(folder.resolve("opa"), Blueprints.fatTree(2).asOmniPath(), StoreSettings.DEFAULTS, Map.of())) {
            omniPath.fabric
                    .livePorts()
                    .forEach(port -> omniPath.fabric.port(port).setWaitShare(0.3));
            List<Sample> before = omniPath.sweep(1).scrape("counter=transmit_wait");
            long beforeMs = omniPath.lastSweepMs();
            List<Sample> after = omniPath.sweep(3).scrape("counter=transmit_wait");
            double seconds = (omniPath.lastSweepMs() - beforeMs) / 1e3;

            assertThat(named("fabtally_port_wait_tick_seconds", after))
                    .hasSize(12)
                    .allSatisfy(tick -> {
                        double ticks = waitOf(tick, after) - waitOf(tick, before);
                        assertThat(ticks * tick.value().doubleValue() / seconds).isBetween(0.29, 0.31);
                    });
        }
    }

    private static double waitOf(Sample port, List<Sample> samples) {
        return with("guid", port.label("guid"), samples)
                .filter(sample -> sample.label("port").equals(port.label("port"))
                        && sample.name().endsWith("_transmit_wait_total"))
                .findFirst()
                .orElseThrow()
                .value()
                .doubleValue();
    }

    @Test
    void totalsDoNotFallWhenTheHardwareIsCleared() {
        PortKey host = rig.host(1);
        rig.fabric.add(host, Counter.RECEIVE_ERRORS, 40);
        rig.sweep(1).fabric.port(host).clearCounters();
        rig.fabric.add(host, Counter.RECEIVE_ERRORS, 2);
        assertThat(only(
                                "infiniband_hca_port_receive_errors_total",
                                of(host, rig.sweep(2).scrape()))
                        .value())
                .isEqualByComparingTo("42");
    }

    @Test
    void whenSweepsStopSoDoTheFabricsSeriesAndTheExportersAlertFires() {
        rig.lookForFindings().clock.advanceNanos(Duration.ofMinutes(1).toNanos());
        List<Sample> all = rig.scrape();

        assertThat(all).noneMatch(sample -> sample.labels().containsKey("guid"));
        assertThat(named("fabtally_open_findings", all)).isEmpty();
        assertThat(only("infiniband_exporter_collect_errors", all).value()).isOne();
        assertThat(only("fabtally_last_sweep_timestamp_seconds", all).value())
                .isEqualByComparingTo(BigDecimal.valueOf(rig.lastSweepMs(), 3));
    }

    @Test
    void aStandbyLeavesTheFabricToTheMasterAndRaisesNoAlert() {
        rig.standby = true;
        assertThat(rig.text())
                .contains("fabtally_role{role=\"standby\"} 1", "collect_errors{collector=\"ibnetdiscover\"} 0")
                .doesNotContain("guid=", "fabtally_last_sweep");
    }

    @Test
    void adaptersThatAreNotToBeReadAreNotSilent() {
        assertThat(rig.set(Setting.READ_ADAPTERS, "false").text()).doesNotContain("hca");
    }

    @Test
    void shardsShareOutEverySeriesOnce() {
        rig.lookForFindings();
        List<Sample> shared = new ArrayList<>();
        for (int shard = 1; shard <= 3; shard++) {
            List<Sample> part = rig.scrape("shard=" + shard + "/3");
            assertThat(named("infiniband_switch_info", part)).hasSizeBetween(3, 10);
            shared.addAll(part);
        }
        assertThat(seriesOf(shared)).isEqualTo(seriesOf(rig.scrape()));
    }

    @Test
    void parametersNarrowAScrapeAndReplaceTheSettings() {
        String host = rig.store.topology().nameOf(rig.host(1).guid());
        rig.set(Setting.METRICS_COUNTERS, "errors").set(Setting.METRICS_SELECT, "node0000[2,3], node00004");
        assertThat(named("infiniband_hca_info", rig.scrape())).hasSize(3);
        assertThat(rig.text()).contains("symbol_error_total").doesNotContain("data_bytes", "infiniband_switch");

        List<Sample> narrowed = rig.scrape("collect[]=HCA", "counter=PortXmitData,link_downed", "select=" + host);
        assertThat(narrowed.stream().map(Sample::name).filter(name -> name.endsWith("_total")))
                .containsExactly(
                        "infiniband_hca_port_transmit_data_bytes_total", "infiniband_hca_port_link_downed_total");
        assertThat(only("infiniband_hca_info", narrowed).label("hca")).isEqualTo(host);
        assertThat(rig.text("collect=agent"))
                .contains("fabtally_sweeps_total 2")
                .doesNotContain("guid=");
    }

    @Test
    void onlyTotalsGetTimestampsAndOnlyWhenAsked() {
        assertThat(rig.scrape()).allMatch(sample -> sample.time().isEmpty());
        assertThat(rig.scrape("timestamps=true"))
                .allMatch(sample -> sample.time()
                        .equals(sample.name().matches("infiniband_.*_total") ? "" + rig.lastSweepMs() : ""));
    }

    @ParameterizedTest
    @CsvSource({
        "collect=swich, switch",
        "counter=symbol_eror, symbol_error",
        "select=node9x, No port matches",
        "shard=0/2, second of four",
        "shard=3/2, second of four",
        "shard=half, second of four",
        "timestamps=maybe, true or false",
        "colect=hca, collect"
    })
    void aWrongParameterIsRefusedWithAdvice(String parameter, String advice) {
        assertThatThrownBy(() -> rig.text(parameter))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContaining(advice);
    }

    @Test
    void everyGroupWithHostileNamesPassesPromtool() throws IOException {
        rig.fabric.node(rig.host(1).guid()).rename("a\"} 1\nevil{x=\"\\\u001b[2J\r=é");
        rig.fabric.node(rig.host(2).guid()).rename(new byte[] {'b', (byte) 0xff, (byte) 0xc3, '\\'});
        rig.fabric.node(rig.peerOf(rig.host(1)).guid()).rename("");
        rig.fabric.port(rig.host(1)).setCounterRate(Counter.RECEIVE_ERRORS, 50);
        String text = rig.sweep(6).lookForFindings().text("collect=all");

        List<Sample> all = Sample.allIn(text);
        String hostile = "a\"} 1\\x0aevil{x=\"\\\\x1b[2J\\x0d=é";
        assertThat(only("infiniband_hca_info", ofDevice(rig.host(1), all)).label("hca"))
                .isEqualTo(hostile);
        assertThat(only("infiniband_hca_info", ofDevice(rig.host(2), all)).label("hca"))
                .matches("b.+\\\\");
        assertThat(only("fabtally_finding", all).labels())
                .containsAllEntriesOf(Map.of("kind", "errors", "node", hostile));
        assertThat(named("infiniband_hca_port_dli_mapping_errors_total", all)).isNotEmpty();
        assertThat(text.replace("\n", "")).doesNotContainPattern("\\p{Cntrl}");
        Promtool.assertPasses(Files.writeString(folder.resolve("metrics"), text));
    }

    @Test
    void aTotalUsesAllItsBits() throws IOException {
        Family family = Family.counter("big", "Big.");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        TextSink.write(out, OptionalLong.empty(), sink -> sink.addTotal(family, -1));
        assertThat(out.toString(StandardCharsets.UTF_8)).endsWith("\nbig_total 18446744073709551615\n");

        List<Double> values = new ArrayList<>();
        Sink doubles = (any, value, labels) -> values.add(value);
        doubles.addTotal(family, -1);
        doubles.addTotal(family, Long.MIN_VALUE + 2048);
        assertThat(values).containsExactly(0x1p64, 0x1p63 + 2048);
    }

    /** Each shard has its own sums over devices. */
    private static List<String> seriesOf(List<Sample> samples) {
        return samples.stream()
                .filter(sample -> !sample.name().startsWith("infiniband_exporter_collect"))
                .map(sample -> sample.labels().toString())
                .sorted()
                .toList();
    }

    private String kindOf(PortKey port) {
        return rig.store.topology().nodes().stream().anyMatch(node -> node.guid() == port.guid() && node.isSwitch())
                ? "switch"
                : "hca";
    }

    private String guidOf(PortKey port) {
        return Guids.format(
                kindOf(port).equals("switch")
                        ? port.guid()
                        : rig.fabric.port(port).portGuid());
    }

    private List<Sample> ofDevice(PortKey port, List<Sample> samples) {
        return with("guid", guidOf(port), samples).toList();
    }

    private List<Sample> of(PortKey port, List<Sample> samples) {
        return with("port", "" + port.number(), ofDevice(port, samples)).toList();
    }

    private static List<Sample> named(String name, List<Sample> samples) {
        return with("__name__", name, samples).toList();
    }

    private static Stream<Sample> with(String label, String value, List<Sample> samples) {
        return samples.stream().filter(sample -> sample.label(label).equals(value));
    }

    private static Sample only(String name, List<Sample> samples) {
        List<Sample> found = named(name, samples);
        assertThat(found).as(name).hasSize(1);
        return found.get(0);
    }
}
