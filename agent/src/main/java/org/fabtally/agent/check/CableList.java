package org.fabtally.agent.check;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.fabtally.agent.select.NameIndex;
import org.fabtally.analysis.check.End;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Guids;
import org.fabtally.model.Node;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.fabtally.model.text.UserText;

/** A site's own list of its cables: a row names one end or both, and its other cells are shown with findings. */
public final class CableList {
    public static final CableList NONE = new CableList(List.of());

    private static final String WHAT = "the cable list";
    private static final int LARGEST_BYTES = 32 << 20;
    private static final int HEADER_WITHIN_LINES = 50;

    /** @param node a name, a host or a GUID */
    record Place(String node, int port) {}

    /** @param facts by column, in the file's order */
    record Entry(List<Place> ends, Map<String, String> facts) {}

    private final List<Entry> entries;

    private CableList(List<Entry> entries) {
        this.entries = entries;
    }

    public static String textOf(Path file) {
        return UserText.read(file, WHAT, LARGEST_BYTES);
    }

    public static CableList read(Path file) {
        return parse(textOf(file), WHAT + " " + file);
    }

    public static CableList parse(String text, String what) {
        List<String> lines = text.lines().toList();
        for (int header = 0; header < Math.min(lines.size(), HEADER_WITHIN_LINES); header++) {
            for (char separator : ",;\t|".toCharArray()) {
                List<List<String>> first =
                        lines.get(header).chars().filter(c -> c == '"').count() % 2 == 0
                                ? cellsOrNothing(lines.get(header), separator)
                                : List.of();
                CableColumns columns = first.isEmpty() ? null : CableColumns.of(first.get(0));
                if (columns != null) {
                    String body = String.join("\n", lines.subList(header + 1, lines.size()));
                    return new CableList(entriesOf(body, separator, columns, header + 2, what));
                }
            }
        }
        throw new FabtallyException("Cannot read " + what + ": no row names its columns. Begin with a row such as"
                + " node,port,label,rack,serial.");
    }

    /** What the list says of the cable at some ends; empty where it says nothing. */
    public Function<List<End>, Map<String, String>> on(Topology topology) {
        Map<PortKey, Map<String, String>> byPort = new HashMap<>();
        if (!entries.isEmpty()) {
            NameIndex names = new NameIndex(topology.nodes());
            for (Entry entry : entries) {
                for (Place end : entry.ends()) {
                    guidOf(end.node(), names, topology)
                            .ifPresent(guid -> byPort.put(new PortKey(guid, end.port()), entry.facts()));
                }
            }
        }
        return ends -> ends.size() > 2 || ends.get(0).key().number() == 0
                ? Map.of()
                : ends.stream()
                        .map(end -> byPort.getOrDefault(end.key(), Map.of()))
                        .filter(facts -> !facts.isEmpty())
                        .findFirst()
                        .orElse(Map.of());
    }

    /** A name that several present nodes carry names none: a wrong label sends someone to pull a good cable. */
    private static OptionalLong guidOf(String node, NameIndex names, Topology topology) {
        OptionalLong guid = Guids.parse(node);
        if (guid.isPresent()) {
            return guid;
        }
        Set<Long> named = names.named(node);
        List<Long> present = named.stream()
                .filter(each -> named.size() == 1 || isSeen(topology, each))
                .toList();
        return present.size() == 1 ? OptionalLong.of(present.get(0)) : OptionalLong.empty();
    }

    private static boolean isSeen(Topology topology, long guid) {
        Node node = topology.node(guid);
        return node != null && node.seen();
    }

    private static List<Entry> entriesOf(String body, char separator, CableColumns columns, int firstRow, String what) {
        List<List<String>> rows = new ArrayList<>();
        try {
            split(body, separator, rows);
        } catch (IOException e) {
            throw new FabtallyException(
                    "Row %d of %s has a quotation mark out of place. Save it as CSV again."
                            .formatted(firstRow + rows.size(), what),
                    e);
        }
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            columns.entryOf(rows.get(i), firstRow + i, what).ifPresent(entries::add);
        }
        if (entries.isEmpty() && !body.isBlank()) {
            throw new FabtallyException("No row of " + what + " has both a node and a port. Fill in those columns.");
        }
        return entries;
    }

    private static List<List<String>> cellsOrNothing(String line, char separator) {
        List<List<String>> rows = new ArrayList<>();
        try {
            split(line, separator, rows);
            return rows;
        } catch (IOException notWithThisSeparator) {
            return List.of();
        }
    }

    private static void split(String text, char separator, List<List<String>> rows) throws IOException {
        try (CsvParser parser = new CsvFactory().createParser(text)) {
            parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
            parser.configure(CsvParser.Feature.TRIM_SPACES, separator != '\t');
            List<String> cells = new ArrayList<>();
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.VALUE_STRING) {
                    cells.add(parser.getText().replace('\u00a0', ' ').strip());
                } else if (token == JsonToken.END_ARRAY) {
                    rows.add(List.copyOf(cells));
                    cells.clear();
                }
            }
        }
    }
}
