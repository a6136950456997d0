package org.fabtally.bench.store;

import static org.fabtally.bench.store.Scorecard.figure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;
import org.fabtally.storage.replica.Feed;
import org.fabtally.storage.replica.Follower;

/** What following costs each side on the largest subnet, between two stores in one process. */
public final class StandbyBenchmark {
    private static final int PORTS = 263_424;
    private static final int SWEEPS_BEHIND = 90;
    private static final int SWEEPS_FOLLOWED = 35;

    private final MadeUpFabric fabric = new MadeUpFabric(PORTS);
    private final List<Double> servingMs = new ArrayList<>();
    private final List<Double> takingMs = new ArrayList<>();
    private final List<Double> megabytes = new ArrayList<>();

    private StandbyBenchmark() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createTempDirectory(Folders.work(), "standby-");
        int status;
        try {
            status = new StandbyBenchmark().run(folder);
        } finally {
            Folders.delete(folder);
        }
        System.exit(status);
    }

    private int run(Path folder) {
        Scorecard card = new Scorecard("Figure", "Value");
        MadeUpStore.fill(folder.resolve("master"), fabric, SWEEPS_BEHIND, 1, System.currentTimeMillis());
        try (Store master = Store.open(folder.resolve("master"), StoreSettings.DEFAULTS);
                Store standby = Store.open(folder.resolve("standby"), StoreSettings.DEFAULTS)) {
            master.follower(Duration.ZERO);
            Follower follower = standby.follower(Duration.ZERO);
            Sweep last = sweepAfter(Objects.requireNonNull(master.resumption().lastSweep()), master);

            catchUp(follower, master.feed());
            double seconds = (sum(servingMs) + sum(takingMs)) / 1000;
            card.add(
                    seconds < SWEEPS_BEHIND / 5.0,
                    "5 or more",
                    "Catching up",
                    figure("%.0f sweeps a second, %.0f MB/s", SWEEPS_BEHIND / seconds, sum(megabytes) / seconds));
            card.addWithoutTarget("Largest answer", figure("%.0f MB", Collections.max(megabytes)));

            Stream.of(servingMs, takingMs, megabytes).forEach(List::clear);
            for (int sweep = 0; sweep < SWEEPS_FOLLOWED; sweep++) {
                last = sweepAfter(last, master);
                catchUp(follower, master.feed());
            }
            card.addWithoutTarget("A sweep's answer", figure("%.1f MB", median(megabytes)));
            card.add(
                    median(servingMs) < 50,
                    "under 50 ms",
                    "The master makes it in",
                    figure("%.0f ms", median(servingMs)));
            card.add(
                    median(takingMs) < 200,
                    "under 200 ms",
                    "The standby stores and syncs it in",
                    figure("%.0f ms", median(takingMs)));
        }
        return card.print(figure("Following %,d ports, without the network.", PORTS));
    }

    private Sweep sweepAfter(Sweep last, Store master) {
        fabric.advance(1);
        long timeMs = last.info().timeMs() + 1000;
        SweepInfo info = new SweepInfo(last.info().id() + 1, timeMs, 1000, 0, PORTS, 0, 0, SweepInfo.Latency.NONE);
        Sweep sweep = new Sweep(info, MadeUpStore.read(fabric, last.blocks(), timeMs));
        master.append(new Recording(List.of(), sweep, List.of(), Map.of()), () -> 0);
        return sweep;
    }

    private void catchUp(Follower follower, Feed feed) {
        for (byte[] tip = follower.tip(); !feed.held(tip).everything(); ) {
            long askedNanos = System.nanoTime();
            byte[] parcel = feed.parcelFor(tip);
            long servedNanos = System.nanoTime();
            follower.take(parcel);
            tip = follower.tip();
            servingMs.add((servedNanos - askedNanos) / 1e6);
            takingMs.add((System.nanoTime() - servedNanos) / 1e6);
            megabytes.add(parcel.length / 1e6);
        }
    }

    private static double sum(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).sum();
    }

    private static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}
