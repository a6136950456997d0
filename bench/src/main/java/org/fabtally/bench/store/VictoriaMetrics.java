package org.fabtally.bench.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.fabtally.model.Counter;
import org.fabtally.model.history.TimeRange;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;

/** The general time-series database to compare with, given the fewest labels and every core. */
final class VictoriaMetrics implements AutoCloseable {
    private static final int CALM_POLLS = 6;

    private final Path folder;
    private final Loopback http = Loopback.onFreePort();
    private final PeerProcess process;

    VictoriaMetrics(Path folder) throws IOException, InterruptedException {
        this.folder = folder;
        process = PeerProcess.start(Peers.command(
                "victoria-metrics",
                "-storageDataPath=" + folder,
                "-httpListenAddr=" + http.address(),
                "-retentionPeriod=100y"));
        http.awaitListening(process);
    }

    /** Sends the file to its CSV importer in as many streams as there are cores, and waits until all is searchable. */
    void load(Path csv, List<String> header) throws IOException {
        String target = Loopback.target("/api/v1/import/csv", "format", columnsOf(header));
        int streams = Runtime.getRuntime().availableProcessors();
        long[] cuts = new long[streams + 1];
        try (RandomAccessFile file = new RandomAccessFile(csv.toFile(), "r")) {
            for (int i = 0; i <= streams; i++) {
                file.seek(file.length() * i / streams);
                file.readLine();
                cuts[i] = file.getFilePointer();
            }
        }
        IntStream.range(0, streams)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> send(target, csv, cuts[i], cuts[i + 1]), work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
        http.get("/internal/force_flush");
    }

    /** Has it merge its parts, which makes it both smaller and quicker to answer. */
    void compact() throws IOException, InterruptedException {
        http.get("/internal/force_merge");
        process.err().await("forced merge for partition_prefix=\"\" has been successfully finished");
        for (int calm = 0; calm < CALM_POLLS; calm = metric("vm_active_merges") == 0 ? calm + 1 : 0) {
            Thread.sleep(Loopback.POLL_MS);
        }
    }

    long samplesStored() throws IOException {
        return metric("vm_rows{type=\"storage/");
    }

    String topQuery(Counter counter, TimeRange range, int count) {
        String query = "topk(%d, increase(%s[%dms]))".formatted(count, counter.label(), range.lengthMs());
        return Loopback.target(
                "/api/v1/query", "query", query, "time", Scorecard.figure("%.3f", range.toMs() / 1000.0));
    }

    Loopback http() {
        return http;
    }

    /** Each as GUID:PORT. */
    List<String> portsIn(String topQuery) throws IOException {
        List<String> ports = new ArrayList<>();
        for (JsonNode series : http.json(topQuery).at("/data/result")) {
            ports.add(series.at("/metric/guid").asText() + ":"
                    + series.at("/metric/port").asText());
        }
        return ports;
    }

    /** Its samples and index. The caches that it also saves are not counted against it. */
    long stopAndMeasure() throws IOException {
        process.terminate();
        return Folders.bytesIn(folder.resolve("data")) + Folders.bytesIn(folder.resolve("indexdb"));
    }

    @Override
    public void close() {
        process.close();
    }

    private static String columnsOf(List<String> header) {
        StringJoiner columns = new StringJoiner(",");
        for (int i = 0; i < header.size(); i++) {
            String name = header.get(i);
            if (name.equals("time")) {
                columns.add((i + 1) + ":time:rfc3339");
            } else if (List.of("guid", "port", "node").contains(name)) {
                columns.add((i + 1) + ":label:" + name);
            } else if (Counter.named(name).isPresent()) {
                columns.add((i + 1) + ":metric:" + name);
            }
        }
        return columns.toString();
    }

    private void send(String target, Path csv, long from, long to) {
        try (RandomAccessFile file = new RandomAccessFile(csv.toFile(), "r")) {
            HttpURLConnection post = http.open(target);
            post.setDoOutput(true);
            post.setRequestProperty("Content-Type", "text/csv");
            post.setFixedLengthStreamingMode(to - from);
            file.seek(from);
            byte[] chunk = new byte[1 << 20];
            try (OutputStream out = post.getOutputStream()) {
                for (long at = from; at < to; at += chunk.length) {
                    int length = (int) Math.min(chunk.length, to - at);
                    file.readFully(chunk, 0, length);
                    out.write(chunk, 0, length);
                }
            }
            Loopback.body(post);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private long metric(String prefix) throws IOException {
        return new String(http.get("/metrics"), StandardCharsets.UTF_8)
                .lines()
                .filter(line -> line.startsWith(prefix))
                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
