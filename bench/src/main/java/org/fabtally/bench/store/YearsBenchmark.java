package org.fabtally.bench.store;

import static org.fabtally.bench.store.Scorecard.figure;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.text.Times;
import org.fabtally.model.history.TimeRange;

/** Whether queries stay quick and small over years of hourly readings, asked of a running agent. */
public final class YearsBenchmark {
    /** Two runs of the same thing differ by this much. */
    private static final double NOISE = 1.1;

    private static final double NOISE_MILLIS = 1;
    private static final int MORE_WARM_UPS = 2000;

    private final Scorecard card = new Scorecard("Ports", "Years", "Measure", "Figure");

    private record Cost(double millis, long heapBytes) {}

    private YearsBenchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        boolean onlyPrepare = List.of(args).equals(List.of("--prepare"));
        if (args.length > 0 && !onlyPrepare) {
            System.err.println("usage: bench/run years [--prepare]");
            System.exit(2);
        }
        MadeUpYears large = MadeUpYears.of(25_000, 1);
        MadeUpYears one = MadeUpYears.of(2500, 1);
        MadeUpYears ten = MadeUpYears.of(2500, 10);
        if (!onlyPrepare) {
            YearsBenchmark benchmark = new YearsBenchmark();
            benchmark.measureLarge(large);
            benchmark.compare(one, ten);
            System.exit(benchmark.card.print("Made-up hourly readings of all 22 counters."));
        }
    }

    private void measureLarge(MadeUpYears history) throws IOException, InterruptedException {
        double bytes = (double) Folders.bytesIn(history.directory()) / (double) history.readings();
        card.addWithoutTarget(cells(history, "Bytes per port and hour", figure("%.1f", bytes)));
        try (Fabtally.Agent agent = new Fabtally(history.directory()).startAgent()) {
            String worst = worstPorts(history, agent);
            double worstMillis = Stopwatch.warmMedianMillis(() -> agent.http().get(worst));
            card.add(
                    worstMillis < 200,
                    "under 200 ms",
                    cells(history, "Ten worst ports", figure("%.1f ms", worstMillis)));

            String year = query(
                    "history", history.range(), "select", history.worstPorts().get(0));
            int rows = agent.http().json(year).get("rows").size();
            if (rows != MadeUpYears.HOURS_A_YEAR + 1) {
                throw new IOException("One port's year has " + rows + " rows.");
            }
            double yearMillis = Stopwatch.warmMedianMillis(() -> agent.http().get(year));
            card.add(
                    yearMillis < 100,
                    "under 100 ms",
                    cells(history, "One port's year, every hour", figure("%.1f ms", yearMillis)));
        }
    }

    private void compare(MadeUpYears one, MadeUpYears ten) throws IOException, InterruptedException {
        Cost ofOne = costOfWorstPorts(one);
        Cost ofTen = costOfWorstPorts(ten);
        card.addWithoutTarget(cells(one, "Ten worst ports", figure("%.1f ms", ofOne.millis())));
        card.add(
                ofTen.millis() <= ofOne.millis() * NOISE + NOISE_MILLIS,
                "no slower",
                cells(ten, "Ten worst ports", figure("%.1f ms", ofTen.millis())));
        card.addWithoutTarget(cells(one, "Heap", figure("%.1f MB", ofOne.heapBytes() / 1e6)));
        card.add(
                (double) ofTen.heapBytes() <= (double) ofOne.heapBytes() * NOISE,
                "no more",
                cells(ten, "Heap", figure("%.1f MB", ofTen.heapBytes() / 1e6)));
    }

    private static Cost costOfWorstPorts(MadeUpYears history) throws IOException, InterruptedException {
        try (Fabtally.Agent agent = new Fabtally(history.directory()).startAgent()) {
            String query = worstPorts(history, agent);
            Stopwatch.Work ask = () -> agent.http().get(query);
            // A comparison of a few milliseconds would otherwise show which JVM had compiled more.
            for (int i = 0; i < MORE_WARM_UPS; i++) {
                ask.run();
            }
            double millis = Stopwatch.warmMedianMillis(ask);
            try (HeapProbe heap = new HeapProbe(agent.process().pid())) {
                return new Cost(millis, heap.bytesNeededFor(ask));
            }
        }
    }

    /** The query, once its answer has been checked. */
    private static String worstPorts(MadeUpYears history, Fabtally.Agent agent) throws IOException {
        String query = query("top", history.range(), "by", "errors");
        List<String> named = new ArrayList<>();
        for (JsonNode link : agent.http().json(query)) {
            named.add(link.at("/ends/0/guid").asText() + ":" + link.at("/ends/0/port"));
        }
        if (!named.equals(history.worstPorts())) {
            throw new IOException("The worst ports are " + history.worstPorts() + ", but the agent names " + named);
        }
        return query;
    }

    private static String query(String route, TimeRange range, String name, String value) {
        return Loopback.target(
                "/api/v1/" + route, name, value, "from", Times.utc(range.fromMs()), "to", Times.utc(range.toMs()));
    }

    private static String[] cells(MadeUpYears history, String measure, String figure) {
        return new String[] {figure("%,d", history.ports()), Integer.toString(history.years()), measure, figure};
    }
}
