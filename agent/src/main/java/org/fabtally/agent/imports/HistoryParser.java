package org.fabtally.agent.imports;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.function.Consumer;
import org.fabtally.agent.export.Columns;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.text.UserText;

/** Reads the CSV form as a series of sweeps. Its memory grows with the ports, not with the rows. */
final class HistoryParser {
    private final CsvReader csv;
    private final Header header;
    private final Consumer<Recording> each;
    private final Consumer<String> warnings;
    private final FileFabric fabric = new FileFabric();
    private final RoundingWatch rounding = new RoundingWatch();
    private final RowTimes times;
    private final PortCells portCells;
    private final ReadingCells readingCells;
    private final SweepAssembler assembler;
    private final int timeCell;
    private final int widthNeeded;

    private byte[] timeBytes = {};
    private long firstMs;
    private long timeMs;
    private long sweepId;
    private int readingsInSweep;
    private long readings;
    private int ports;

    private HistoryParser(
            CsvReader csv,
            Header header,
            ImportSettings settings,
            Consumer<String> warnings,
            Consumer<Recording> each) {
        this.warnings = warnings;
        this.csv = csv;
        this.header = header;
        this.each = each;
        WholeNumbers numbers = new WholeNumbers(csv.separator());
        times = new RowTimes(settings.zone(), settings.dateOrder());
        portCells = new PortCells(csv, header, numbers, fabric);
        readingCells = new ReadingCells(csv, header, numbers, rounding);
        assembler = new SweepAssembler(fabric, header.fabric(), header.vls());
        timeCell = header.cellOf(Columns.TIME);
        widthNeeded = header.widthNeeded();
    }

    /** A refusal can come at any point up to the return, so what was handed on counts only after it. */
    static ImportSummary parse(
            InputStream in, ImportSettings settings, Consumer<String> warnings, Consumer<Recording> each)
            throws IOException {
        CsvReader csv = new CsvReader(TextStream.of(in));
        return new HistoryParser(csv, Header.find(csv, warnings), settings, warnings, each).readRows();
    }

    private ImportSummary readRows() throws IOException {
        while (csv.next()) {
            if (isUsualRow() || prepareRow()) {
                readRow();
            }
        }
        if (readings == 0) {
            throw new Refusal("it has a header but no readings. Export a range that has some.");
        }
        rounding.finish(warnings);
        int lastCell = header.width() - 1;
        if (csv.rowLacksLineEnd() && csv.number(lastCell) != CsvReader.NOT_PLAIN && csv.cellCount() > lastCell) {
            warnings.accept("Row %d has no line end. If the file was cut short, its %s has lost digits."
                    .formatted(csv.row(), header.nameOf(lastCell)));
        }
        endSweep();
        return new ImportSummary(readings, sweepId, ports, new TimeRange(firstMs, timeMs));
    }

    private boolean isUsualRow() {
        return csv.cellCount() == header.width() && sweepId > 0 && csv.holds(timeCell, timeBytes);
    }

    /** Deals with a row of another shape or time. Returns false for one that holds no reading. */
    private boolean prepareRow() {
        if (isBlankFrom(0) || (csv.text(0).startsWith("#") && csv.cellCount() != header.width())) {
            return false;
        }
        if (csv.rawText(0).startsWith("\0")) {
            throw new Refusal("it " + UserText.ZERO_BYTE).inRow(csv.row());
        }
        if (header.isRepeatedBy(csv)) {
            return false;
        }
        checkWidth();
        csv.padTo(header.width());
        if (sweepId == 0 || !csv.holds(timeCell, timeBytes)) {
            moveToRowTime();
        }
        return true;
    }

    private boolean isBlankFrom(int firstCell) {
        for (int cell = firstCell; cell < csv.cellCount(); cell++) {
            if (!csv.isEmpty(cell) && !csv.text(cell).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private void checkWidth() {
        int count = csv.cellCount();
        if (!isBlankFrom(header.width())) {
            throw new Refusal("the row has %d cells, but the header has %d. Put quotes around a cell that holds '%s'."
                            .formatted(count, header.width(), csv.separator() == '\t' ? "\\t" : csv.separator()))
                    .inCell(csv.row(), String.valueOf(header.width() + 1));
        }
        if (count < widthNeeded) {
            String remedy = csv.rowLacksLineEnd()
                    ? "The file seems cut short: copy it again, or remove this last row."
                    : "Complete the row, or remove it.";
            throw new Refusal("the row ends before this column, after %d of %d cells. %s"
                            .formatted(count, header.width(), remedy))
                    .inCell(csv.row(), header.nameOf(count));
        }
    }

    private void moveToRowTime() {
        long rowMs;
        try {
            rowMs = times.parse(csv.text(timeCell));
        } catch (Refusal refusal) {
            throw refusal.inCell(csv.row(), header.nameOf(timeCell));
        }
        if (rowMs < timeMs) {
            throw new Refusal("time runs backwards, from %s to %s. Sort the rows by time, oldest first."
                            .formatted(Instant.ofEpochMilli(timeMs), Instant.ofEpochMilli(rowMs)))
                    .inCell(csv.row(), header.nameOf(timeCell));
        }
        timeBytes = csv.copy(timeCell);
        if (rowMs > timeMs) {
            if (sweepId == 0) {
                firstMs = rowMs;
            } else {
                endSweep();
            }
            sweepId++;
            timeMs = rowMs;
        }
    }

    private void readRow() {
        FilePort port = portCells.read();
        if (port.sweepId == sweepId) {
            throw doubled(port);
        }
        readingCells.readInto(port, sweepId, timeMs);
        ports += port.row == 0 ? 1 : 0;
        port.sweepId = sweepId;
        port.row = csv.row();
        try {
            fabric.name(port);
        } catch (Refusal refusal) {
            throw refusal.inCell(csv.row(), header.nameOf(header.cellOf(Columns.NODE)));
        }
        readingsInSweep++;
        readings++;
    }

    private Refusal doubled(FilePort port) {
        return new Refusal(("port %s already has a reading at %s, in row %d. Remove one of the two;"
                                + " if a spreadsheet dropped the seconds from the times, import the file as it was exported.")
                        .formatted(port.key, Instant.ofEpochMilli(timeMs), port.row))
                .inCell(csv.row(), header.nameOf(timeCell));
    }

    private void endSweep() {
        each.accept(assembler.assemble(sweepId, timeMs, readingsInSweep));
        readingsInSweep = 0;
    }
}
