package org.fabtally.agent.cli;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.fabtally.agent.output.CsvCell;
import org.fabtally.agent.text.Times;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.Guids;
import org.fabtally.model.Quality;

/** A seeded history in the CSV form, with all that is awkward: ports that come, go, move and are renamed, and huge totals. */
final class RandomHistory {
    static final String HEADER = FabricKind.INFINIBAND.counters().stream()
            .map(Counter::label)
            .collect(Collectors.joining(",", "time,guid,port,node,peer_guid,peer_port,", ",offset_ms,quality"));
    static final List<String> NAMES = List.of(
            "node1 HCA-1",
            "",
            "=cmd|' /C calc'!A0",
            "'=quoted",
            "a,b;\"c\"",
            "two\nlines",
            "\u001b[2Jx",
            "東京 🚀",
            "NA",
            "#1");

    private static final int PORTS_PER_NODE = 4;

    private final Random random;
    private final String[] names;
    private final int[] peers;
    private final long[][] totals;
    private final long[] supported;
    private final int[] firstSweep;
    private final boolean[] missed;

    private RandomHistory(long seed, int ports, int sweeps) {
        random = new Random(seed);
        names = new String[ports / PORTS_PER_NODE + 1];
        peers = new int[ports];
        totals = new long[ports][FabricKind.INFINIBAND.idLimit()];
        supported = new long[ports];
        firstSweep = new int[ports];
        missed = new boolean[ports];
        for (int port = 0; port < ports; port++) {
            names[port / PORTS_PER_NODE] = NAMES.get(port / PORTS_PER_NODE % NAMES.size());
            peers[port] = random.nextInt(10) == 0 ? -1 : ports - 1 - port;
            supported[port] = random.nextBoolean() ? FabricKind.INFINIBAND.counterBits() : random.nextLong();
            firstSweep[port] = random.nextInt(5) == 0 ? random.nextInt(sweeps) : 0;
            for (int id = 0; id < FabricKind.INFINIBAND.idLimit(); id++) {
                totals[port][id] = random.nextLong() >>> (random.nextInt(3) * 31);
            }
        }
    }

    /** Each row without its line end. Within a sweep they are in no order. */
    static List<String> rows(long seed, int ports, int sweeps) {
        RandomHistory history = new RandomHistory(seed, ports, sweeps);
        long timeMs = Instant.now().minusSeconds(86_400).toEpochMilli();
        List<String> rows = new ArrayList<>();
        for (int sweep = 0; sweep < sweeps; sweep++) {
            timeMs += 1000 + history.random.nextInt(sweep % 50 == 49 ? 1_000_000 : 30);
            rows.addAll(history.sweep(sweep, Times.utc(timeMs)));
        }
        return rows;
    }

    static String file(List<String> rows) {
        return HEADER + "\n" + String.join("\n", rows) + "\n";
    }

    private List<String> sweep(int sweep, String time) {
        if (random.nextInt(3) == 0) {
            names[random.nextInt(names.length)] = NAMES.get(random.nextInt(NAMES.size()));
            peers[random.nextInt(peers.length)] = random.nextInt(-1, peers.length + 5);
            supported[random.nextInt(peers.length)] ^= 1L << random.nextInt(Counter.FIRST_SET_COUNT);
        }
        List<String> rows = new ArrayList<>();
        for (int port = 0; port < peers.length; port++) {
            if (sweep > firstSweep[port] && random.nextInt(20) == 0) {
                missed[port] = true;
            } else if (sweep >= firstSweep[port]) {
                rows.add(row(time, port));
                missed[port] = false;
            }
        }
        Collections.shuffle(rows, random);
        return rows;
    }

    private String row(String time, int port) {
        StringJoiner cells = new StringJoiner(",").add(time).add(key(port));
        cells.add(CsvCell.of(names[port / PORTS_PER_NODE])).add(peers[port] < 0 ? "," : key(peers[port]));
        for (Counter counter : FabricKind.INFINIBAND.counters()) {
            long before = totals[port][counter.id()];
            long after = before + (random.nextInt(3) > 0 ? 0 : random.nextLong() >>> random.nextInt(4, 64));
            totals[port][counter.id()] = Long.compareUnsigned(after, before) < 0 ? -1 : after;
            cells.add((supported[port] & counter.bit()) == 0 ? "" : Long.toUnsignedString(totals[port][counter.id()]));
        }
        Quality quality = new Quality(flag(), flag(), flag(), flag(), missed[port]).about(supported[port]);
        return cells.add(Integer.toString(random.nextInt(900)))
                .add(quality.words())
                .toString();
    }

    private long flag() {
        return random.nextInt(40) == 0 ? 1L << random.nextInt(Counter.FIRST_SET_COUNT) : 0;
    }

    private static String key(int port) {
        return Guids.format(0xf002c90300000000L + port / PORTS_PER_NODE) + "," + port % PORTS_PER_NODE;
    }
}
