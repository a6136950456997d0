package org.fabtally.agent.settings;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.toml.TomlFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.UserText;

/** A TOML file as dotted keys and their text. Errors never quote the file, which may hold an M_Key. */
final class SettingsFile {
    private static final int LIMIT_BYTES = 64 * 1024;

    /** Finding a line costs a parse for each try. After so many, one nearby has to do. */
    private static final int TRIES = 100;

    /** A blank line, a comment or an item of a list. */
    private static final Pattern STARTS_NO_ENTRY = Pattern.compile("\\s*+(?:#.*|[\"'][^=]*)?");

    private final Path path;
    private final List<String> lines;
    private final Map<String, List<String>> lists = new LinkedHashMap<>();
    private final Map<String, String> values;

    SettingsFile(Path path) {
        this.path = path;
        this.lines = UserText.read(path, "the settings file", LIMIT_BYTES)
                .lines()
                .map(UserText::withStraightQuotes)
                .toList();
        try {
            this.values = parse(lines.size());
        } catch (JacksonException e) {
            String problem = String.valueOf(e.getOriginalMessage()).startsWith("Duplicate key")
                    ? "this key is set twice. Keep one of the two."
                    : "this is not valid TOML. Write key = value, with text and times in straight quotes: interval = \"10s\".";
            throw new FabtallyException("%s, line %d: %s".formatted(path, firstBrokenLine(e), problem));
        }
    }

    Map<String, String> values() {
        return values;
    }

    /** A list's items, or a lone value as one item. */
    List<String> itemsOf(String key) {
        return lists.getOrDefault(key, List.of(values.getOrDefault(key, "")));
    }

    /** The parser keeps no positions, so this finds the shortest start of the file that has the key. */
    String placeOf(String key) {
        int low = 1;
        int high = lines.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (startHas(middle, key)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return path + ", line " + low;
    }

    /** A start that ends inside a value is taken on to that value's end. */
    private boolean startHas(int lineCount, String key) {
        return IntStream.rangeClosed(lineCount, lines.size())
                .filter(count -> count == lineCount || count == lines.size() || startsEntry(count + 1))
                .limit(TRIES)
                .mapToObj(this::parsedStart)
                .flatMap(Optional::stream)
                .findFirst()
                .map(start -> start.containsKey(key))
                .orElse(true);
    }

    /** The parser reports where it stood, which may be at the next key, past blank lines and comments. */
    private int firstBrokenLine(JacksonException error) {
        int reported = error.getLocation() == null ? -1 : error.getLocation().getLineNr();
        int last = reported < 1 ? lines.size() : Math.min(reported, lines.size());
        return IntStream.iterate(last, line -> line >= 1, line -> line - 1)
                .filter(line -> line == last || startsEntry(line))
                .limit(TRIES)
                .filter(line -> parsedStart(line - 1).isPresent())
                .findFirst()
                .orElse(last);
    }

    private boolean startsEntry(int line) {
        return !STARTS_NO_ENTRY.matcher(lines.get(line - 1)).matches();
    }

    private Optional<Map<String, String>> parsedStart(int lineCount) {
        try {
            return Optional.of(parse(lineCount));
        } catch (JacksonException brokenOrCutInsideAValue) {
            return Optional.empty();
        }
    }

    private Map<String, String> parse(int lineCount) throws JacksonException {
        try (JsonParser parser =
                new TomlFactory().createParser(String.join("\n", lines.subList(0, lineCount)) + "\n")) {
            Map<String, String> found = new LinkedHashMap<>();
            parser.nextToken();
            readTable(parser, "", found);
            return found;
        } catch (JacksonException e) {
            throw e;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void readTable(JsonParser parser, String prefix, Map<String, String> found) throws IOException {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String key = prefix + parser.currentName();
            switch (parser.nextToken()) {
                case START_OBJECT -> readTable(parser, key + ".", found);
                case START_ARRAY -> found.put(key, readList(parser, key));
                default -> found.put(key, parser.getText());
            }
        }
    }

    /** Joined with commas, as a variable or a flag would give it. */
    private String readList(JsonParser parser, String key) throws IOException {
        List<String> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(parser.getText());
            parser.skipChildren();
        }
        lists.put(key, items);
        return String.join(",", items);
    }
}
