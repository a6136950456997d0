package org.fabtally.agent.imports;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fabtally.agent.export.Columns;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.VirtualLanes;
import org.fabtally.model.text.Printable;
import org.fabtally.model.text.UserText;
import org.jspecify.annotations.Nullable;

/** Finds the row of column names, and says which cell holds what. */
final class Header {
    static final int ABSENT = -1;

    private static final int TITLE_ROWS_MAX = 100;
    private static final char[] SEPARATORS = {',', ';', '\t', '|'};
    private static final Pattern NOT_SPELLING = Pattern.compile("[\\h\\s_\"-]");
    private static final List<String> REQUIRED = List.of(Columns.TIME, Columns.GUID, Columns.PORT);
    private static final List<String> OPTIONAL = List.of(
            Columns.NODE, Columns.PEER_GUID, Columns.PEER_PORT, Columns.OFFSET_MS, Columns.QUALITY, Columns.ELAPSED_MS);
    private static final String EXAMPLE = "time,guid,port,node,peer_guid,peer_port,transmit_data_bytes,...";

    /** By folded name, the columns that virtual lanes can have. */
    private static final Map<String, VlColumn> VL_COLUMNS = new HashMap<>();

    static {
        for (FabricKind kind : FabricKind.values()) {
            for (int vl : VirtualLanes.in(VirtualLanes.COUNTED)) {
                for (Counter counter : kind.vlCounters()) {
                    VL_COLUMNS.put(fold(Columns.nameOf(vl, counter)), new VlColumn(vl, counter));
                }
            }
        }
    }

    private record VlColumn(int vl, Counter counter) {
        String name() {
            return Columns.nameOf(vl, counter);
        }
    }

    private final List<String> spelled = new ArrayList<>();
    private final Map<String, Integer> cells = new LinkedHashMap<>();
    private final long row;

    private Header(CsvReader csv, Consumer<String> warnings) {
        row = csv.row();
        for (int cell = 0; cell < csv.cellCount(); cell++) {
            spelled.add(csv.text(cell));
            place(cell, warnings);
        }
        for (String name : REQUIRED) {
            require(name, "Name the columns as export does: " + EXAMPLE);
        }
        if (cells.containsKey(Columns.PEER_GUID) || cells.containsKey(Columns.PEER_PORT)) {
            require(Columns.PEER_GUID, "Give both peer_guid and peer_port, or neither.");
            require(Columns.PEER_PORT, "Give both peer_guid and peer_port, or neither.");
        }
        if (cells.containsKey(Columns.ELAPSED_MS)) {
            throw refuse(
                    cellOf(Columns.ELAPSED_MS),
                    "this is an export of increases or rates, which does not hold the running totals."
                            + " Export again with --values total.");
        }
        if (counters().isEmpty()) {
            throw new Refusal("no column is a counter. Name the columns as export does: " + EXAMPLE).inRow(row);
        }
        List<Counter> foreign = Counter.in(Counter.bitsOf(counters()) & ~fabric().columnBits());
        if (!foreign.isEmpty()) {
            throw refuse(
                    cellOf(foreign.get(0).label()),
                    "%s has no such counter, and the other columns are of that fabric. Remove the column, or import one fabric at a time."
                            .formatted(fabric().title()));
        }
    }

    /** Skips what stands above the header, and sets the reader's separator from it. */
    static Header find(CsvReader csv, Consumer<String> warnings) throws IOException {
        while (!csv.isAtEnd() && csv.row() < TITLE_ROWS_MAX) {
            String line = csv.peekLine();
            if (line.indexOf('\0') >= 0) {
                throw new Refusal("it " + UserText.ZERO_BYTE).inRow(csv.row() + 1);
            }
            for (char separator : SEPARATORS) {
                Set<String> known = Arrays.stream(line.split(Pattern.quote(String.valueOf(separator))))
                        .flatMap(cell -> Stream.ofNullable(canonical(cell)))
                        .collect(Collectors.toSet());
                if (known.size() >= 3 && REQUIRED.stream().anyMatch(known::contains)) {
                    csv.separateBy(separator);
                    csv.next();
                    return new Header(csv, warnings);
                }
            }
            csv.skipLine();
        }
        if (csv.row() == 0) {
            throw new Refusal("it is empty. Give a file that fabtally export --format csv wrote.");
        }
        throw new Refusal("no header in rows 1 to %d. Put one above the readings, with the columns %s"
                .formatted(csv.row(), EXAMPLE));
    }

    int width() {
        return spelled.size();
    }

    int cellOf(String column) {
        return cells.getOrDefault(column, ABSENT);
    }

    /** As the file spells it. */
    String nameOf(int cell) {
        return spelled.get(cell).isEmpty() ? String.valueOf(cell + 1) : Printable.of(spelled.get(cell));
    }

    List<Counter> counters() {
        return cells.keySet().stream()
                .flatMap(name -> Counter.named(name).stream())
                .toList();
    }

    /** The virtual lanes that have columns, ascending. */
    List<Integer> vls() {
        return VL_COLUMNS.values().stream()
                .filter(column -> cells.containsKey(column.name()))
                .map(VlColumn::vl)
                .distinct()
                .sorted()
                .toList();
    }

    /** As far as the columns tell. */
    FabricKind fabric() {
        return FabricKind.having(Counter.bitsOf(counters()), !vls().isEmpty());
    }

    /** How many cells a row needs. Some programs leave out the empty ones at its end, as quality mostly is. */
    int widthNeeded() {
        int quality = cellOf(Columns.QUALITY);
        return 1 + cells.values().stream().filter(cell -> cell != quality).reduce(0, Math::max);
    }

    /** True of the header itself, which comes again where files were joined. */
    boolean isRepeatedBy(CsvReader csv) {
        return cells.entrySet().stream()
                .allMatch(column -> column.getValue() < csv.cellCount()
                        && column.getKey().equals(canonical(csv.text(column.getValue()))));
    }

    private void place(int cell, Consumer<String> warnings) {
        String text = spelled.get(cell);
        String name = canonical(text);
        if (name == null) {
            ignore(cell, warnings);
            return;
        }
        Integer earlier = cells.putIfAbsent(name, cell);
        if (earlier != null) {
            throw refuse(cell, "columns %d and %d are both %s. Remove one.".formatted(earlier + 1, cell + 1, name));
        }
        boolean isData =
                Counter.named(name).filter(c -> c.unit() == Counter.Unit.BYTES).isPresent();
        if (isData && !fold(text).equals(fold(name))) {
            warnings.accept(
                    "Column %s is read as bytes. If it holds the hardware's 4-byte words, multiply it by 4, or Omni-Path's flits by 8."
                            .formatted(nameOf(cell)));
        }
    }

    /** A column of the user's own is passed over, but a slip of the pen would lose a counter. */
    private void ignore(int cell, Consumer<String> warnings) {
        String text = fold(spelled.get(cell));
        Stream<String> names = Stream.concat(Counter.ALL.stream().map(Counter::label), OPTIONAL.stream());
        for (String name :
                names.filter(name -> name.length() > Columns.NODE.length()).toList()) {
            if (differByASlip(text, fold(name))) {
                throw refuse(cell, "no column has this name. Did you mean %s? Rename or remove it.".formatted(name));
            }
        }
        if (!text.isEmpty()) {
            warnings.accept("Column %s is not one that fabtally stores, and is left out.".formatted(nameOf(cell)));
        }
    }

    /** The same but for up to two neighbouring characters. */
    private static boolean differByASlip(String a, String b) {
        int shorter = Math.min(a.length(), b.length());
        int head = 0;
        while (head < shorter && a.charAt(head) == b.charAt(head)) {
            head++;
        }
        int tail = 0;
        while (head + tail < shorter && a.charAt(a.length() - 1 - tail) == b.charAt(b.length() - 1 - tail)) {
            tail++;
        }
        return Math.max(a.length(), b.length()) - head - tail <= 2;
    }

    private void require(String column, String remedy) {
        if (!cells.containsKey(column)) {
            throw new Refusal("the header has no column %s. %s".formatted(column, remedy)).inRow(row);
        }
    }

    private Refusal refuse(int cell, String problem) {
        return new Refusal(problem).inCell(row, nameOf(cell));
    }

    private static @Nullable String canonical(String text) {
        String folded = fold(text);
        return Stream.concat(REQUIRED.stream(), OPTIONAL.stream())
                .filter(name -> fold(name).equals(folded))
                .findAny()
                .or(() -> Counter.named(folded).map(Counter::label))
                .or(() -> Optional.ofNullable(VL_COLUMNS.get(folded)).map(VlColumn::name))
                .orElse(null);
    }

    private static String fold(String text) {
        return NOT_SPELLING.matcher(text.toLowerCase(Locale.ROOT)).replaceAll("");
    }
}
