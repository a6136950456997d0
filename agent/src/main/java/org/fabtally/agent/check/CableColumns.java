package org.fabtally.agent.check;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.agent.check.CableList.Entry;
import org.fabtally.agent.check.CableList.Place;
import org.fabtally.agent.text.Spelling;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.UserText;
import org.jspecify.annotations.Nullable;

/** Which columns of a cable list name its ends. */
final class CableColumns {
    private static final List<String> NODE_WORDS = List.of("guid", "node", "switch", "device", "host", "name", "");
    private static final List<String> NEAR = List.of("", "a", "from", "source", "src", "local", "switch");
    private static final List<String> FAR = List.of("peer", "b", "to", "destination", "dest", "dst", "remote");

    /** A spreadsheet may write 7 as 7.0. */
    private static final Pattern PORT = Pattern.compile("(?i)(?:port ?|p)?(\\d{1,3})(?:[.,]0+)?");

    /** @param nodes those that may name the node, the surest first */
    private record Side(List<Integer> nodes, int port) {}

    private final List<String> headings;
    private final List<Side> sides;

    private CableColumns(List<String> headings, List<Side> sides) {
        this.headings = headings;
        this.sides = sides;
    }

    /** Null for a row that is no header. */
    static @Nullable CableColumns of(List<String> row) {
        List<String> folded = row.stream()
                .map(cell -> cell.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", ""))
                .toList();
        List<Side> sides = new ArrayList<>();
        for (List<String> prefixes : List.of(NEAR, FAR)) {
            List<Integer> ports = columnsOf(folded, prefixes, List.of("port", "portnumber", "portno"));
            List<Integer> nodes = columnsOf(folded, prefixes, NODE_WORDS);
            if (!ports.isEmpty() && !nodes.isEmpty()) {
                sides.add(new Side(nodes, ports.get(0)));
            }
        }
        return sides.isEmpty() ? null : new CableColumns(row, sides);
    }

    /** Empty for a row that names no port: a blank one, a comment, a total or the header again. */
    Optional<Entry> entryOf(List<String> row, int rowNumber, String what) {
        if (row.equals(headings) || cell(row, 0).startsWith("#")) {
            return Optional.empty();
        }
        List<Place> ends = new ArrayList<>();
        List<Integer> used = new ArrayList<>();
        for (Side side : sides) {
            used.addAll(side.nodes());
            used.add(side.port());
            String port = cell(row, side.port());
            Optional<String> node = side.nodes().stream()
                    .map(column -> cell(row, column))
                    .filter(text -> !text.isEmpty())
                    .findFirst();
            if (node.isPresent() && !port.isEmpty()) {
                Matcher number = PORT.matcher(port);
                if (!number.matches() || Integer.parseInt(number.group(1)) > 254) {
                    throw new FabtallyException(
                            "Row %d of %s has the port %s. Give the number that 'fabtally topology' shows."
                                    .formatted(rowNumber, what, Spelling.quote(port)));
                }
                if (UserText.isRounded(node.get())) {
                    throw new FabtallyException("Row %d of %s: the GUID %s %s"
                            .formatted(rowNumber, what, Spelling.quote(node.get()), UserText.ROUNDED));
                }
                ends.add(new Place(node.get(), Integer.parseInt(number.group(1))));
            }
        }
        Map<String, String> facts = new LinkedHashMap<>();
        for (int column = 0; column < headings.size(); column++) {
            if (!used.contains(column)
                    && !headings.get(column).isEmpty()
                    && !cell(row, column).isEmpty()) {
                facts.put(headings.get(column).toLowerCase(Locale.ROOT), cell(row, column));
            }
        }
        return ends.isEmpty() ? Optional.empty() : Optional.of(new Entry(ends, facts));
    }

    private static List<Integer> columnsOf(List<String> folded, List<String> sides, List<String> words) {
        List<Integer> columns = new ArrayList<>();
        for (String word : words) {
            for (String side : sides) {
                for (String heading : List.of(side + word, word + side)) {
                    int column = folded.indexOf(heading);
                    if (column >= 0 && !heading.isEmpty() && !columns.contains(column)) {
                        columns.add(column);
                    }
                }
            }
        }
        return columns;
    }

    private static String cell(List<String> row, int column) {
        return column < row.size() ? row.get(column) : "";
    }
}
