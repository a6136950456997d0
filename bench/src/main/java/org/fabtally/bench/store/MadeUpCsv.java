package org.fabtally.bench.store;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.stream.Collectors;
import org.fabtally.agent.text.Times;
import org.fabtally.model.Counter;
import org.fabtally.model.Guids;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;

/** The input when none is given: 1,000 ports, read each second for the last full hour. */
final class MadeUpCsv {
    private static final int PORTS = 1000;
    private static final int SWEEPS = 3600;

    private MadeUpCsv() {}

    static void write(Path file) throws IOException {
        MadeUpFabric fabric = new MadeUpFabric(PORTS);
        Topology topology = Topology.EMPTY.apply(fabric.topology(0));
        String[] labels = new String[PORTS];
        for (int port = 0; port < PORTS; port++) {
            PortKey key = MadeUpFabric.keyOf(port);
            labels[port] = cells(key) + "," + topology.nameOf(key.guid()) + cells(MadeUpFabric.keyOf(port ^ 1));
        }
        Instant start = Instant.now().truncatedTo(ChronoUnit.HOURS).minusSeconds(SWEEPS);
        Path aside = file.resolveSibling(file.getFileName() + ".part");
        try (Writer out = Files.newBufferedWriter(aside)) {
            out.write(Counter.FIRST_SET.stream()
                    .map(Counter::label)
                    .collect(Collectors.joining(",", "time,guid,port,node,peer_guid,peer_port,", "\n")));
            for (int sweep = 0; sweep < SWEEPS; sweep++) {
                fabric.advance(1);
                String time = Times.utc(start.plusSeconds(sweep).toEpochMilli());
                StringBuilder rows = new StringBuilder();
                for (int port = 0; port < PORTS; port++) {
                    rows.append(time).append(labels[port]);
                    for (int id = 0; id < Counter.FIRST_SET_COUNT; id++) {
                        rows.append(',').append(fabric.total(port, id));
                    }
                    rows.append('\n');
                }
                out.append(rows);
            }
        }
        Files.move(aside, file, StandardCopyOption.REPLACE_EXISTING);
    }

    private static String cells(PortKey key) {
        return "," + Guids.format(key.guid()) + "," + key.number();
    }
}
