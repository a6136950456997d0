package org.fabtally.agent.imports;

import java.util.Arrays;
import java.util.stream.Stream;
import org.fabtally.agent.export.Columns;
import org.fabtally.agent.output.CsvCell;
import org.fabtally.agent.text.Spelling;
import org.fabtally.model.Guids;
import org.fabtally.model.PortKey;
import org.jspecify.annotations.Nullable;

/** Reads the cells that say which port a row is about, what its node is called and what it is cabled to. */
final class PortCells {
    static final int NAME_CHARS_MAX = 1024;

    private static final int PORT_NUMBER_MAX = 255;

    private final CsvReader csv;
    private final Header header;
    private final WholeNumbers numbers;
    private final FileFabric fabric;
    private final int[] cells;
    private @Nullable FilePort previous;

    PortCells(CsvReader csv, Header header, WholeNumbers numbers, FileFabric fabric) {
        this.csv = csv;
        this.header = header;
        this.numbers = numbers;
        this.fabric = fabric;
        this.cells = Stream.of(Columns.GUID, Columns.PORT, Columns.NODE, Columns.PEER_GUID, Columns.PEER_PORT)
                .mapToInt(header::cellOf)
                .filter(cell -> cell != Header.ABSENT)
                .toArray();
    }

    FilePort read() {
        FilePort port = previous == null ? null : previous.follower;
        if (port == null || !isLabelledAsBefore(port)) {
            port = parse();
            if (previous != null) {
                previous.follower = port;
            }
        }
        previous = port;
        return port;
    }

    private boolean isLabelledAsBefore(FilePort port) {
        byte[][] before = port.labelCells;
        for (int i = 0; i < before.length; i++) {
            if (!csv.holds(cells[i], before[i])) {
                return false;
            }
        }
        return before.length > 0;
    }

    private FilePort parse() {
        int guidCell = header.cellOf(Columns.GUID);
        long guid = guid(guidCell);
        if (guid == 0) {
            throw refuse(guidCell, "no node has the GUID zero. Give the node's GUID.");
        }
        FilePort port = fabric.port(new PortKey(guid, portNumber(header.cellOf(Columns.PORT))));
        if (!isLabelledAsBefore(port)) {
            port.name = name();
            fabric.cable(port, peer());
            port.labelCells = Arrays.stream(cells).mapToObj(csv::copy).toArray(byte[][]::new);
        }
        return port;
    }

    private String name() {
        int cell = header.cellOf(Columns.NODE);
        String name =
                cell == Header.ABSENT ? "" : CsvCell.original(csv.rawText(cell)).strip();
        if (name.length() > NAME_CHARS_MAX) {
            throw refuse(
                    cell, "the name is longer than the limit of %d characters. Shorten it.".formatted(NAME_CHARS_MAX));
        }
        return name;
    }

    private @Nullable PortKey peer() {
        int guidCell = header.cellOf(Columns.PEER_GUID);
        int portCell = header.cellOf(Columns.PEER_PORT);
        if (guidCell == Header.ABSENT || (MissingValue.is(csv.text(guidCell)) && MissingValue.is(csv.text(portCell)))) {
            return null;
        }
        long guid = guid(guidCell);
        return guid == 0 ? null : new PortKey(guid, portNumber(portCell));
    }

    private long guid(int cell) {
        String text = csv.text(cell);
        return Guids.parse(text)
                .orElseThrow(() -> refuse(
                        cell,
                        Spelling.quote(text) + " is not a GUID. Write 0x and 16 hexadecimal digits; if a spreadsheet"
                                + " made a number of it, have it open the column as text."));
    }

    private int portNumber(int cell) {
        long number = csv.number(cell);
        if (number == CsvReader.NOT_PLAIN) {
            try {
                number = numbers.parse(csv.text(cell));
            } catch (Refusal notANumber) {
                throw notAPort(cell);
            }
        }
        if (Long.compareUnsigned(number, PORT_NUMBER_MAX) > 0) {
            throw notAPort(cell);
        }
        return (int) number;
    }

    private Refusal notAPort(int cell) {
        return refuse(cell, Spelling.quote(csv.text(cell)) + " is not a port number. Give one from 0 to 255.");
    }

    private Refusal refuse(int cell, String problem) {
        return new Refusal(problem).inCell(csv.row(), header.nameOf(cell));
    }
}
