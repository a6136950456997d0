package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.fabtally.agent.metrics.Rig;
import org.fabtally.agent.metrics.Sample;
import org.fabtally.emulator.Capabilities;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.Guids;
import org.fabtally.model.PortKey;
import org.fabtally.storage.StoreSettings;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Carries every row of the counter table from the bytes of a reply to what users see. The emulator lays the replies out
 * from tables of its own, so a new row fails here until the emulator has it at the same place.
 */
class EveryCounterTest {
    @TempDir
    Path folder;

    static Stream<Arguments> sources() {
        List<Counter> infiniBand = FabricKind.INFINIBAND.counters();
        List<Counter> narrow = infiniBand.stream()
                .filter(counter -> counter.narrowWidthBits() > 0)
                .toList();
        Blueprint tree = Blueprints.fatTree(4);
        return Stream.of(
                Arguments.of(Named.of("PortCountersExtended", tree), Capabilities.WIDE, infiniBand),
                Arguments.of(Named.of("PortCounters", tree), Capabilities.NARROW, narrow),
                Arguments.of(
                        Named.of("Omni-Path", tree.asOmniPath()), Capabilities.WIDE, FabricKind.OMNI_PATH.counters()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("sources")
    void reachesMetricsCommandsAndAnExportThatImportsAsItself(
            Blueprint blueprint, Capabilities offered, List<Counter> counters) throws IOException {
        Path data = folder.resolve("data");
        List<Expected> ports = new ArrayList<>();
        StoreSettings shortWindows = StoreSettings.DEFAULTS.withWindowSweeps(2);
        try (Rig rig = new Rig(data, blueprint, shortWindows, Map.of())) {
            rig.fabric.setCapabilities(offered);
            rig.fabric.stopTraffic();
            rig.sweep(1);
            // Omni-Path reads an adapter and a switch with different attributes.
            for (PortKey port : List.of(rig.host(1), rig.peerOf(rig.host(1)))) {
                Map<Counter, Long> totals = new EnumMap<>(Counter.class);
                for (Counter counter : counters) {
                    rig.fabric.add(port, counter, amountOf(counter));
                    totals.put(counter, rig.fabric.trueCount(port, counter));
                }
                ports.add(new Expected(port, rig.fabric.port(port).portGuid(), totals));
            }
            List<Sample> scraped = rig.sweep(4).scrape();
            ports.forEach(port -> port.isIn(scraped));
        }

        String csv = Outcome.of("export", "--data=" + data).text();
        Path imported = folder.resolve("imported");
        Outcome.of("import", Files.writeString(folder.resolve("all.csv"), csv).toString(), "--data=" + imported)
                .text();

        for (Expected port : ports) {
            port.isInLastRowOf(csv);
            port.isInLastRowOf(Outcome.of("export", "--data=" + imported).text());
            port.isInLastRowOf(
                    Outcome.of("counters", "--data=" + data, "--format=csv").text());
        }
    }

    /** Different for each, and small enough for the narrowest register that it may be in. */
    private static long amountOf(Counter counter) {
        if (counter.narrowWidthBits() == 4) {
            return 1L + counter.id() % 8;
        }
        return (counter.unit() == Counter.Unit.BYTES ? 800L : 1L) * (100 + counter.id());
    }

    private record Expected(PortKey key, long portGuid, Map<Counter, Long> totals) {
        void isIn(List<Sample> scraped) {
            List<Sample> own = scraped.stream()
                    .filter(sample ->
                            Long.parseUnsignedLong("0" + sample.label("guid").replace("0x", ""), 16) == portGuid)
                    .filter(sample -> sample.label("port").equals("" + key.number()))
                    .toList();
            totals.forEach((counter, total) -> assertThat(own)
                    .filteredOn(sample ->
                            sample.name().matches("infiniband_(hca|switch)_port_" + counter.label() + "_total"))
                    .extracting(sample -> sample.value().longValueExact())
                    .as("%s of %s in /metrics", counter, key)
                    .containsExactly(total));
        }

        void isInLastRowOf(String csv) {
            List<List<String>> rows =
                    csv.lines().map(line -> List.of(line.split(",", -1))).toList();
            List<String> header = rows.get(0);
            List<String> last = rows.stream()
                    .filter(row -> row.get(header.indexOf("guid")).equals(Guids.format(key.guid())))
                    .filter(row -> row.get(header.indexOf("port")).equals("" + key.number()))
                    .reduce((earlier, later) -> later)
                    .orElseThrow();
            totals.forEach((counter, total) -> {
                assertThat(header).contains(counter.label());
                assertThat(last.get(header.indexOf(counter.label())))
                        .as("%s of %s", counter, key)
                        .isEqualTo("" + total);
            });
        }
    }
}
