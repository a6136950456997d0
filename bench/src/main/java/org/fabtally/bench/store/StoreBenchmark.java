package org.fabtally.bench.store;

import static org.fabtally.bench.store.Scorecard.figure;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.fabtally.agent.text.Times;
import org.fabtally.model.Counter;
import org.fabtally.model.history.TimeRange;
import org.fabtally.peers.Peers;

/** Size, loading, ranking and export of one CSV history, beside VictoriaMetrics. */
public final class StoreBenchmark {
    private static final Counter RANKED = Counter.TRANSMIT_DATA_BYTES;
    private static final int TOP = 10;
    private static final long HOUR_MS = 3_600_000;

    private final Path csv;
    private final Path work;
    private final List<String> header;
    private final DuckDb.Contents input;
    private final TimeRange lastHour;
    private final Scorecard card = new Scorecard("Measure", "fabtally", "VictoriaMetrics", "Ratio");

    /** What one of the two stores did. */
    private record Figures(long bytes, double loadSeconds, double topMillis, Set<String> busiest) {}

    private StoreBenchmark(Path csv, Path work) throws IOException, SQLException {
        this.csv = csv;
        this.work = work;
        try (BufferedReader lines = Files.newBufferedReader(csv)) {
            header = List.of(Objects.requireNonNullElse(lines.readLine(), "").split(","));
        }
        if (!header.containsAll(List.of("time", "guid", "port", RANKED.label()))) {
            refuse(csv + " is not in the form that export writes, with the column " + RANKED.label() + ".");
        }
        // This also brings the file into the page cache, for both stores alike.
        input = DuckDb.read(csv, header);
        long endMs = input.range().toMs();
        lastHour = new TimeRange(Math.max(input.range().fromMs(), endMs - HOUR_MS), endMs);
    }

    public static void main(String[] args) throws IOException, InterruptedException, SQLException {
        if (args.length > 1 || (args.length == 1 && !Files.isRegularFile(Path.of(args[0])))) {
            refuse("usage: bench/run store [CSV], where CSV is a plain file in the form that export writes.");
        }
        if (Peers.find("victoria-metrics").isEmpty()) {
            refuse("victoria-metrics is missing. Run scripts/fetch-peers victoria-metrics.");
        }
        Path csv = args.length == 1 ? Path.of(args[0]) : Folders.work().resolve("made-up.csv");
        if (!Files.exists(csv)) {
            Stopwatch.seconds("Making up " + csv, () -> MadeUpCsv.write(csv));
        }
        Path work = Files.createTempDirectory(Folders.work(), "store-");
        int status;
        try {
            status = new StoreBenchmark(csv, work).run();
        } finally {
            Folders.delete(work);
        }
        System.exit(status);
    }

    private static void refuse(String message) {
        System.err.println(message);
        System.exit(2);
    }

    private int run() throws IOException, InterruptedException, SQLException {
        Figures theirs = measureVictoriaMetrics();
        Fabtally fabtally = new Fabtally(work.resolve("fabtally"));
        double loadSeconds = Stopwatch.seconds("fabtally import", () -> fabtally.run("import", csv.toString()));
        long bytes = Folders.bytesIn(fabtally.directory());
        compare(
                "Bytes per reading",
                "%.2f",
                (double) bytes / input.rows(),
                (double) theirs.bytes() / input.rows(),
                0.62);
        compare("Load", "%.1f s", loadSeconds, theirs.loadSeconds(), 0.2);
        export(fabtally, "CSV", "export.csv", 1_000_000);
        export(fabtally, "gzip", "export.csv.gz", 250_000);
        export(fabtally, "Parquet", "export.parquet", 250_000);
        try (Fabtally.Agent agent = fabtally.startAgent()) {
            rank(agent.http(), theirs);
            export(fabtally, "CSV from a running agent", "live.csv", 1_000_000);
        }
        return card.print(figure("%s: %,d readings of %,d ports.", csv.getFileName(), input.rows(), input.ports()));
    }

    private Figures measureVictoriaMetrics() throws IOException, InterruptedException {
        try (VictoriaMetrics victoria = new VictoriaMetrics(work.resolve("victoria-metrics"))) {
            double loadSeconds = Stopwatch.seconds("VictoriaMetrics import", () -> victoria.load(csv, header));
            Stopwatch.seconds("VictoriaMetrics merge, not counted", victoria::compact);
            if (victoria.samplesStored() < input.values()) {
                throw new IOException("VictoriaMetrics stored %,d of %,d values, so there is nothing to compare with."
                        .formatted(victoria.samplesStored(), input.values()));
            }
            String query = victoria.topQuery(RANKED, lastHour, TOP);
            double topMillis = Stopwatch.warmMedianMillis(() -> victoria.http().get(query));
            Set<String> busiest = Set.copyOf(victoria.portsIn(query));
            return new Figures(victoria.stopAndMeasure(), loadSeconds, topMillis, busiest);
        }
    }

    private void rank(Loopback agent, Figures theirs) throws IOException, InterruptedException {
        String query = Loopback.target(
                "/api/v1/top",
                "by",
                RANKED.label(),
                "from",
                Times.utc(lastHour.fromMs()),
                "to",
                Times.utc(lastHour.toMs()));
        compare(
                "Ten busiest ports",
                "%.1f ms",
                Stopwatch.warmMedianMillis(() -> agent.get(query)),
                theirs.topMillis(),
                1 / 3.0);

        // fabtally ranks cables, and the ten busiest ports are among the ends of the ten busiest cables.
        List<JsonNode> ends = new ArrayList<>();
        agent.json(query).forEach(link -> link.get("ends").forEach(ends::add));
        Set<String> busiest = ends.stream()
                .sorted(Comparator.comparing((JsonNode end) -> end.get("value").bigIntegerValue())
                        .reversed())
                .limit(TOP)
                .map(end -> end.get("guid").asText() + ":" + end.get("port"))
                .collect(Collectors.toSet());
        boolean same = !busiest.isEmpty() && busiest.equals(theirs.busiest());
        card.add(
                same,
                "the same",
                "The ports named",
                same ? "the same" : busiest.toString(),
                same ? "" : theirs.busiest().toString(),
                "");
    }

    private void export(Fabtally fabtally, String form, String name, int rowsPerSecondWanted)
            throws IOException, InterruptedException, SQLException {
        Path file = work.resolve(name);
        String end = Times.utc(input.range().toMs());
        double seconds = Stopwatch.seconds(
                "fabtally export, " + form, () -> fabtally.run("export", "--to=" + end, "-o=" + file));
        double rowsPerSecond = input.rows() / seconds;
        boolean equal = DuckDb.read(file, header).equals(input);
        card.add(
                equal && rowsPerSecond >= rowsPerSecondWanted,
                figure("%.2f M rows/s, equal", rowsPerSecondWanted / 1e6),
                "Export, " + form,
                figure(
                        "%.2f M rows/s, %.0f bytes a row, %s",
                        rowsPerSecond / 1e6, (double) Files.size(file) / input.rows(), equal ? "equal" : "DIFFERENT"),
                "",
                "");
        Files.delete(file);
    }

    private void compare(String measure, String unit, double ours, double theirs, double ratioAtMost) {
        card.add(
                ours <= theirs * ratioAtMost,
                figure("at most %.2f", ratioAtMost),
                measure,
                figure(unit, ours),
                figure(unit, theirs),
                figure("%.2f", ours / theirs));
    }
}
