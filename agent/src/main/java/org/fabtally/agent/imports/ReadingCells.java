package org.fabtally.agent.imports;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.fabtally.agent.export.Columns;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;

/** Reads a row's totals, offset and quality into its port. */
final class ReadingCells {
    private static final long OFFSET_MS_MAX = 100L * 366 * 86_400_000;

    private final CsvReader csv;
    private final Header header;
    private final WholeNumbers numbers;
    private final RoundingWatch rounding;
    /** For the whole port, and then for each virtual lane. */
    private final Part[] parts;

    private final int offsetCell;
    private final int qualityCell;
    private byte[] lastWords = {};
    private Quality lastQuality = Quality.CLEAN;

    /** The columns of a port or of one of its lanes. */
    private static final class Part {
        final long counters;
        final int[] ids;
        final int[] cells;

        Part(Header header, Function<Counter, String> column) {
            List<Counter> present = Counter.ALL.stream()
                    .filter(counter -> header.cellOf(column.apply(counter)) != Header.ABSENT)
                    .sorted(Comparator.comparingInt(counter -> header.cellOf(column.apply(counter))))
                    .toList();
            counters = Counter.bitsOf(present);
            ids = present.stream().mapToInt(Counter::id).toArray();
            cells = present.stream().map(column).mapToInt(header::cellOf).toArray();
        }
    }

    ReadingCells(CsvReader csv, Header header, WholeNumbers numbers, RoundingWatch rounding) {
        this.csv = csv;
        this.header = header;
        this.numbers = numbers;
        this.rounding = rounding;
        parts = Stream.concat(
                        Stream.of(new Part(header, Counter::label)),
                        header.vls().stream().map(vl -> new Part(header, counter -> Columns.nameOf(vl, counter))))
                .toArray(Part[]::new);
        offsetCell = header.cellOf(Columns.OFFSET_MS);
        qualityCell = header.cellOf(Columns.QUALITY);
    }

    /** Call while the port still has the row and sweep of its reading before. */
    void readInto(FilePort port, long sweepId, long timeMs) {
        if (port.totals.length == 0) {
            port.totals = Arrays.stream(parts)
                    .map(part -> new FileTotals(part.counters))
                    .toArray(FileTotals[]::new);
        }
        for (int i = 0; i < parts.length; i++) {
            readTotals(port, parts[i], port.totals[i]);
        }
        long readAtMs = timeMs + offsetMs();
        if (readAtMs < Math.max(1, port.readAtMs)) {
            throw outOfOrder(port);
        }
        port.readAtMs = readAtMs;
        if (qualityCell != Header.ABSENT) {
            port.quality = quality();
        } else {
            port.quality = port.row != 0 && port.sweepId != sweepId - 1 ? Quality.GAP : Quality.CLEAN;
        }
    }

    private void readTotals(FilePort port, Part part, FileTotals into) {
        long[] totals = into.values;
        long supported = 0;
        long changed = 0;
        for (int i = 0; i < part.cells.length; i++) {
            int cell = part.cells[i];
            long total = csv.number(cell);
            if (total == CsvReader.NOT_PLAIN) {
                if (hasNoValue(cell)) {
                    continue;
                }
                total = parse(cell, csv.text(cell));
            }
            int id = part.ids[i];
            supported |= 1L << id;
            if (total != totals[id]) {
                if (Long.compareUnsigned(total, totals[id]) < 0 && (Counter.GAUGE_BITS >>> id & 1) == 0) {
                    throw fallen(port, cell, totals[id], total);
                }
                if (rounding.caresFor(total)) {
                    rounding.consider(total, csv.row(), header.nameOf(cell));
                }
                totals[id] = total;
                changed |= 1L << id;
            }
        }
        into.supported = supported;
        into.changed = changed;
    }

    private long offsetMs() {
        if (offsetCell == Header.ABSENT) {
            return 0;
        }
        long size = csv.number(offsetCell);
        boolean negative = false;
        if (size == CsvReader.NOT_PLAIN) {
            // A row for a step is negative here when the port fell silent before the step's last sweep.
            String text = hasNoValue(offsetCell) ? "0" : csv.text(offsetCell);
            negative = text.startsWith("-");
            size = parse(offsetCell, text.substring(negative ? 1 : 0));
        }
        if (Long.compareUnsigned(size, OFFSET_MS_MAX) > 0) {
            throw refuse(offsetCell, "the offset is over a century. Give the milliseconds after the row's time.");
        }
        return negative ? -size : size;
    }

    private Quality quality() {
        if (csv.isEmpty(qualityCell)) {
            return Quality.CLEAN;
        }
        if (!csv.holds(qualityCell, lastWords)) {
            try {
                lastQuality = hasNoValue(qualityCell) ? Quality.CLEAN : QualityWords.parse(csv.text(qualityCell));
            } catch (Refusal refusal) {
                throw refusal.inCell(csv.row(), header.nameOf(qualityCell));
            }
            lastWords = csv.copy(qualityCell);
        }
        return lastQuality;
    }

    private boolean hasNoValue(int cell) {
        return csv.isEmpty(cell) || MissingValue.is(csv.text(cell));
    }

    private long parse(int cell, String text) {
        try {
            return numbers.parse(text);
        } catch (Refusal refusal) {
            throw refusal.inCell(csv.row(), header.nameOf(cell));
        }
    }

    private Refusal fallen(FilePort port, int cell, long before, long now) {
        return refuse(
                cell,
                ("the total of port %s falls to %s from %s (its row before is %d), and running totals never fall."
                                + " If these are increases or rates, export again with --values total;"
                                + " if they are raw hardware values, add what each reset took away.")
                        .formatted(port.key, Long.toUnsignedString(now), Long.toUnsignedString(before), port.row));
    }

    private Refusal outOfOrder(FilePort port) {
        return refuse(
                offsetCell,
                "with this offset, port %s is read before %s. Correct the offsets, or remove the column."
                        .formatted(port.key, port.row == 0 ? "1970" : "its reading in row " + port.row));
    }

    private Refusal refuse(int cell, String problem) {
        return new Refusal(problem).inCell(csv.row(), header.nameOf(cell));
    }
}
