package org.fabtally.agent.imports;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.model.Counter;
import org.fabtally.model.Port;
import org.fabtally.model.Sweep;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Recording;
import org.fabtally.model.text.UserText;

/** All that the parser made of a file, with a line of text for each reading. */
public final class Parsed {
    public final List<String> readings = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();
    final List<Recording> recordings = new ArrayList<>();
    Topology topology = Topology.EMPTY;

    static Parsed of(String text) {
        return of(text.getBytes(StandardCharsets.UTF_8));
    }

    static Parsed of(byte[] file) {
        return of(new ByteArrayInputStream(file), ImportSettings.NONE);
    }

    /** With the messages that the command gives. */
    public static Parsed of(Path file) {
        Parsed parsed = new Parsed();
        try (InputStream in = Files.newInputStream(file)) {
            Import.parse(in, file.toString(), ImportSettings.NONE, parsed.warnings::add, parsed::add);
        } catch (IOException e) {
            throw UserText.cannotRead(file, "the history", e);
        }
        return parsed;
    }

    static Parsed of(InputStream in, ImportSettings settings) {
        Parsed parsed = new Parsed();
        try {
            HistoryParser.parse(in, settings, parsed.warnings::add, parsed::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return parsed;
    }

    private void add(Recording recording) {
        recordings.add(recording);
        topology = topology.apply(recording.changes());
        Sweep sweep = recording.sweep();
        for (int id = 0; id < topology.portCount(); id++) {
            if (sweep.wasRead(id)) {
                Port port = topology.port(id);
                StringBuilder line = new StringBuilder("%d+%d %s [%s] %s"
                        .formatted(
                                sweep.info().timeMs(),
                                sweep.readAtMs(id) - sweep.info().timeMs(),
                                port.key(),
                                topology.node(port.key().guid()).name(),
                                port.peer()));
                for (Counter counter : Counter.in(sweep.supported(id))) {
                    line.append(' ').append(counter.label()).append('=');
                    line.append(Long.toUnsignedString(sweep.total(id, counter)));
                }
                readings.add((line + " " + sweep.quality(id).words()).strip());
            }
        }
    }
}
