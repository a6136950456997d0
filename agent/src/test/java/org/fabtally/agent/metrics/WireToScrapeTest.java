package org.fabtally.agent.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.settings.Setting;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.EmulatedNode.Silence;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.model.Guids;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.fabtally.storage.StoreSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mistakes that exporters have made, each followed from an emulated fabric to a scrape. */
class WireToScrapeTest {
    private static final long SPINE = 0xA00;
    private static final int HOSTS_PER_LEAF = 15;

    @TempDir
    Path directory;

    @Test
    void twoPortsOfOneSwitchHaveTheirOwnRates() {
        try (Rig rig = rigOf(1)) {
            rig.fabric.port(new PortKey(leaf(1), 1)).setLinkRate(new LinkRate(4, Speed.EDR));

            assertThat(named("infiniband_switch_port_rate_bytes_per_second", rig.sweep(1)))
                    .filteredOn(sample -> sample.label("guid").equals(Guids.format(leaf(1))))
                    .extracting(sample ->
                            sample.label("port") + "=" + sample.value().longValueExact())
                    .contains("1=12500000000", "2=25000000000");
        }
    }

    @Test
    void nineHundredHostsAreSweptEachSecondAndAScrapeSendsNothing() {
        try (Rig rig = rigOf(60)) {
            long firstMs = rig.sweep(2).lastSweepMs();
            Audit audit = rig.fabric.audit();
            long smpsOfDiscovery = audit.mads(Request.DIRECTED_SMP) / 2;
            audit.reset();

            assertThat(rig.sweep(3).lastSweepMs() - firstMs).isEqualTo(3000);
            assertThat(audit.mads(Request.DIRECTED_SMP) / 3).isLessThan(smpsOfDiscovery);

            audit.reset();
            assertThat(named("infiniband_hca_port_symbol_error_total", rig)).hasSize(900);
            assertThat(audit.mads()).isZero();
        }
    }

    @Test
    void aSwitchThatNeverAnswersKeepsFewRequestsInFlightAndHidesNoHost() {
        try (Rig rig = rigOf(2)) {
            rig.fabric
                    .network()
                    .delay(Duration.ofMillis(1), Duration.ofMillis(1))
                    .hideTimeouts(1);
            rig.sweep(1).fabric.node(leaf(2)).setSilence(Silence.PERFMGT);

            rig.sweep(100);

            // Counter requests and SMPs have four each.
            assertThat(rig.fabric.audit().mostInFlightPerNode()).isLessThanOrEqualTo(4 + 4);
            assertThat(named("infiniband_hca_port_symbol_error_total", rig)).hasSize(2 * HOSTS_PER_LEAF);
            assertThat(named("infiniband_switch_port_symbol_error_total", rig))
                    .isNotEmpty()
                    .noneMatch(sample -> sample.label("guid").equals(Guids.format(leaf(2))));
        }
    }

    private Rig rigOf(int leaves) {
        Blueprint.Builder builder = Blueprint.builder().addSwitch(SPINE, "spine", leaves);
        for (int leaf = 1; leaf <= leaves; leaf++) {
            builder.addSwitch(leaf(leaf), "leaf" + leaf, HOSTS_PER_LEAF + 1)
                    .cable(leaf(leaf), HOSTS_PER_LEAF + 1, SPINE, leaf);
            for (int port = 1; port <= HOSTS_PER_LEAF; port++) {
                long host = 0x10000L * leaf + 0x10L * port;
                builder.addAdapter(host, "cn" + leaf + "-" + port, 1).cable(leaf(leaf), port, host, 1);
            }
        }
        return new Rig(directory, builder.build(), StoreSettings.DEFAULTS, Map.of(Setting.INTERVAL, "1s"));
    }

    private static long leaf(int number) {
        return SPINE + number;
    }

    private static List<Sample> named(String name, Rig rig) {
        return rig.scrape().stream()
                .filter(sample -> sample.name().equals(name))
                .toList();
    }
}
