package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.fabtally.agent.metrics.Promtool;
import org.fabtally.agent.metrics.Sample;
import org.fabtally.model.Counter;
import org.fabtally.model.Guids;
import org.fabtally.model.Port;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Readings;
import org.fabtally.peers.MetricsServer;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.fabtally.storage.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The whole agent, with the real Prometheus and VictoriaMetrics. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PrometheusTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final boolean LONG = Boolean.getBoolean("fabtally.long");

    @TempDir
    Path folder;

    @Test
    void prometheusScrapesTheAgentAndLoadsTheRules() throws IOException {
        try (MetricsServer sink = MetricsServer.prometheus(folder.resolve("sink"), "");
                PeerProcess agent = start(
                        "--listen=127.0.0.1:0",
                        "--set=remote_write.step=1s",
                        "--set=alerts.interval=1s",
                        "--set=remote_write.url=" + sink.writeUrl())) {
            awaitSweep(2);
            URI url = URI.create(status().at("/agent/url").asText() + "/metrics");
            String configuration = """
                    rule_files: [%s]
                    scrape_configs:
                      - job_name: fabtally
                        scrape_interval: 1s
                        params: {timestamps: ["true"], "collect[]": [switch, agent]}
                        static_configs: [{targets: ["%s"]}]
                    """.formatted(Promtool.RULES, url.getAuthority());
            try (MetricsServer prometheus = MetricsServer.prometheus(folder.resolve("scraper"), configuration)) {
                // Prometheus takes five seconds to find its target, which these checks fill.
                assertAScrapePassesPromtool(url, sink);
                String busy = "count(rate(infiniband_switch_port_transmit_data_bytes_total[1m])"
                        + " * on (guid, port) group_left (uplink) infiniband_switch_uplink_info > 0)";
                MetricsServer.await(
                        "two scrapes",
                        () -> json(prometheus.get("/api/v1/query", "query", busy))
                                        .at("/data/result/0/value/1")
                                        .asInt()
                                == 80);
                assertThat(prometheus.get("/api/v1/rules")).contains("FabtallyNotCollecting");
                assertThat(prometheus.get("/api/v1/label/__name__/values")).doesNotContain("infiniband_hca");
                assertThat(prometheus.log()).doesNotContain("level=error", "Error on ingesting");
            }
            assertThat(agent.terminate().err()).doesNotContain("ERROR", "refuses");
        }
    }

    private void assertAScrapePassesPromtool(URI url, MetricsServer sink) throws IOException {
        MetricsServer.await(
                "the first check",
                () -> sink.get("/api/v1/label/__name__/values").contains("fabtally_open_findings"));
        URLConnection scrape = url.toURL().openConnection(Proxy.NO_PROXY);
        scrape.setRequestProperty("Accept-Encoding", "gzip");
        Path text = folder.resolve("metrics");
        try (InputStream in = new GZIPInputStream(scrape.getInputStream())) {
            Files.copy(in, text);
        }
        assertThat(scrape.getContentType()).startsWith("text/plain; version=0.0.4");
        Promtool.assertPasses(text);
        assertNamesAreKnown(Sample.allIn(Files.readString(text)));
    }

    /** A rule's unit test makes up its own series, and would not notice that the agent calls them otherwise. */
    private static void assertNamesAreKnown(List<Sample> samples) throws IOException {
        List<String> served = samples.stream().map(Sample::name).distinct().toList();
        List<String> servedElsewhere = List.of(
                "fabtally_finding",
                "fabtally_port_saturated",
                "infiniband_exporter_last_execution",
                "infiniband_switch_port_link_quality",
                "infiniband_hca_port_link_quality");
        assertThat(Pattern.compile("\\b(fabtally|infiniband)_\\w+")
                        .matcher(Files.readString(Promtool.RULES))
                        .results()
                        .map(found -> found.group()))
                .isSubsetOf(
                        Stream.concat(served.stream(), servedElsewhere.stream()).toList());
    }

    /** The long form sweeps each second and keeps the receiver down for two minutes. */
    @Test
    void victoriaMetricsHoldsEverySampleAfterAnOutageOfEitherSide() {
        Path data = folder.resolve("data");
        try (MetricsServer victoria = MetricsServer.victoriaMetrics(folder.resolve("victoria"))) {
            String[] options = {
                "--listen=off",
                "--set=remote_write.url=" + victoria.writeUrl(),
                "--set=remote_write.fabric=compute",
                "--set=remote_write.step=0s"
            };
            try (PeerProcess agent = start(options)) {
                MetricsServer.await(
                        "the first samples",
                        () -> !export(victoria, "fabtally_sweep_mads").isEmpty());
                victoria.stop();
                agent.err().await("Cannot write to");
                awaitSweep(status().at("/last_sweep/id").asLong() + (LONG ? 120 : 5));
                assertThat(agent.terminate().exitStatus()).isZero();
            }
            try (PeerProcess agent = start(options)) {
                agent.err().await("Cannot write to");
                victoria.startAgain();
                agent.err().await("answers again");
                String lastMs = ""
                        + Instant.parse(status().at("/last_sweep/time").asText())
                                .toEpochMilli();
                MetricsServer.await(
                        "catching up",
                        () -> export(victoria, "fabtally_sweep_mads").contains(lastMs));
                assertThat(agent.terminate().err()).doesNotContain("ERROR", "refuses");
                try (Store store = Store.openReadOnly(data)) {
                    assertHoldsAll(victoria, store, Long.parseLong(lastMs));
                }
            }
        }
    }

    private static void assertHoldsAll(MetricsServer victoria, Store store, long upToMs) {
        Map<String, Double> held = new HashMap<>();
        export(victoria, "{__name__=~'infiniband_.*_total', fabric='compute'}")
                .lines()
                .forEach(line -> {
                    JsonNode series = json(line);
                    String name = series.at("/metric/__name__").asText().replaceAll("^.*?_port_|_total$", "")
                            + series.at("/metric/guid").asText() + ":"
                            + series.at("/metric/port").asText() + "@";
                    for (int i = 0; i < series.get("values").size(); i++) {
                        held.put(
                                name + series.get("timestamps").get(i),
                                series.get("values").get(i).asDouble());
                    }
                });
        Topology topology = store.topology();
        BitSet ports = new BitSet();
        topology.links().forEach(link -> {
            ports.set(topology.idOf(link.a().key()));
            ports.set(topology.idOf(link.b().key()));
        });
        int samples = 0;
        try (Readings readings =
                store.readings(store.extent().orElseThrow(), 0, ports, Counter.FIRST_SET_BITS, false)) {
            while (readings.next() && readings.timeMs() <= upToMs) {
                Port port = topology.port(readings.portId());
                String where = Guids.format(port.portGuid()) + ":" + port.key().number() + "@" + readings.timeMs();
                for (Counter counter : Counter.FIRST_SET) {
                    // VictoriaMetrics keeps about twelve digits.
                    assertThat(held.get(counter.label() + where))
                            .as("%s of %s", counter, where)
                            .isCloseTo((double) readings.total(counter), withinPercentage(1e-8));
                    samples++;
                }
            }
        }
        assertThat(samples).isGreaterThan((LONG ? 120 : 5) * 96 * Counter.FIRST_SET_COUNT);
    }

    @Test
    void aScanReplacesItsTextfileWholeOrNotAtAll() throws IOException {
        Path file = Files.writeString(folder.resolve("infiniband.prom"), "old");
        String[] scan = {"scan", "--emulate=fat-tree:4", "--interval=50ms", "--textfile=" + file, "--select=nosuch"};
        assertThat(Outcome.of(scan).status()).isEqualTo(3);
        assertThat(file).hasContent("old");

        scan[4] = "--set=emulator.silent_nodes=0.1";
        Outcome sick = Outcome.of(scan);
        assertThat(sick.status()).as(sick.out() + sick.err()).isBetween(1, 2);
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files).containsExactly(file);
        }
        List<Sample> samples = Sample.allIn(Files.readString(file));
        assertThat(samples)
                .allMatch(sample -> sample.time().isEmpty() && !sample.name().startsWith("process_"))
                .extracting(Sample::name)
                .contains("infiniband_exporter_last_execution", "fabtally_finding", "infiniband_hca_uplink_info");
        assertThat(samples.stream().map(sample -> sample.label("collector")).distinct())
                .containsExactlyInAnyOrder("", "switch-runonce", "hca-runonce", "ibnetdiscover-runonce");

        scan[3] = "--textfile=-";
        Outcome piped = Outcome.of(scan);
        assertThat(piped.status()).isEqualTo(sick.status());
        assertThat(Sample.allIn(piped.out())).isNotEmpty();
        scan[3] = "--textfile=" + folder.resolve("absent/infiniband.prom");
        Outcome refused = Outcome.of(scan);
        assertThat(refused.out() + refused.err()).contains("its directory does not exist");
        Promtool.assertPasses(file);
    }

    private PeerProcess start(String... options) {
        List<String> command =
                Peers.java(Main.class, "run", "--emulate=fat-tree:4", "--data=" + folder.resolve("data"));
        command.add(1, "-XX:TieredStopAtLevel=1");
        command.add(LONG ? "--interval=1s" : "--interval=200ms");
        command.addAll(List.of(options));
        PeerProcess agent = PeerProcess.start(new ProcessBuilder(command));
        agent.err().await("Writing to");
        return agent;
    }

    private JsonNode status() {
        Outcome status = Outcome.of("status", "--data=" + folder.resolve("data"), "--format=json");
        return status.status() == 0 ? status.json() : JSON.nullNode();
    }

    private void awaitSweep(long id) {
        MetricsServer.await("sweep " + id, () -> status().at("/last_sweep/id").asLong() >= id);
    }

    private static String export(MetricsServer victoria, String selector) {
        victoria.get("/internal/force_flush");
        return victoria.get("/api/v1/export", "match[]", selector);
    }

    private static JsonNode json(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
