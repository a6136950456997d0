package org.fabtally.agent.settings;

import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Guids;
import org.fabtally.model.text.UserText;

/**
 * OpenSM's files of a GUID and a value per line. Text above the first entry is skipped; below it, a line that is no
 * entry is an error. Errors never quote a line, which may hold an M_Key.
 */
final class GuidFile {
    private static final int LIMIT_BYTES = 32 << 20;
    private static final Pattern ENTRY =
            Pattern.compile("\"?([0-9A-Fa-fxX:]++)\"?(?:\\h*+[,;|]\\h*+|\\h++|(?=[\"#])|$)(.*)", Pattern.DOTALL);
    private static final Pattern BLANK = Pattern.compile("[\\h,;]*+(?:#.*)?", Pattern.DOTALL);

    private GuidFile() {}

    /** {@code ib-node-name-map}: a name is quoted, or runs up to a comment. A GUID with no name renames nothing. */
    static Map<Long, String> nodeNames(Path file) {
        Map<Long, String> names = read(file, "the node-name map", "a node GUID and a name in quotes", GuidFile::name);
        names.values().removeIf(String::isEmpty);
        return Collections.unmodifiableMap(names);
    }

    /** {@code guid2mkey}, by port GUID. */
    static Map<Long, Long> managementKeys(Path file) {
        return Collections.unmodifiableMap(read(
                file,
                "the M_Key file",
                "a port GUID and a key, each 0x and up to 16 hexadecimal digits",
                GuidFile::key));
    }

    private static <V> Map<Long, V> read(Path file, String what, String form, Function<String, Optional<V>> valueOf) {
        List<String> lines = UserText.read(file, what, LIMIT_BYTES).lines().toList();
        Map<Long, V> values = new HashMap<>();
        int firstStray = -1;
        for (int i = 0; i < lines.size(); i++) {
            String line =
                    lines.get(i).replace('\u00a0', ' ').replace("\uFEFF", "").strip();
            if (BLANK.matcher(line).matches()) {
                continue;
            }
            Matcher entry = ENTRY.matcher(line);
            OptionalLong guid = entry.matches() ? Guids.parse(entry.group(1)) : OptionalLong.empty();
            if (guid.isEmpty() && values.isEmpty() && !line.regionMatches(true, 0, "0x", 0, 2)) {
                firstStray = firstStray < 0 ? i : firstStray;
                continue;
            }
            Optional<V> value = guid.isEmpty() ? Optional.empty() : valueOf.apply(entry.group(2));
            if (value.isEmpty()) {
                throw refusal(file, what, i, form);
            }
            // Of two entries for one GUID, the first counts.
            values.putIfAbsent(guid.getAsLong(), value.get());
        }
        if (values.isEmpty() && firstStray >= 0) {
            throw refusal(file, what, firstStray, form);
        }
        return values;
    }

    private static Optional<String> name(String text) {
        if (text.startsWith("\"") || text.startsWith("“")) {
            int close = text.replace('”', '"').indexOf('"', 1);
            return close < 0
                    ? Optional.empty()
                    : Optional.of(text.substring(1, close).strip());
        }
        return Optional.of(beforeComment(text));
    }

    private static Optional<Long> key(String text) {
        OptionalLong key = Guids.parse(beforeComment(text).replace("\"", ""));
        return key.isPresent() ? Optional.of(key.getAsLong()) : Optional.empty();
    }

    private static String beforeComment(String text) {
        return (text.contains("#") ? text.substring(0, text.indexOf('#')) : text).strip();
    }

    private static FabtallyException refusal(Path file, String what, int index, String form) {
        return new FabtallyException("Cannot read %s %s: line %d must be %s. Correct it, or put # before it."
                .formatted(what, file, index + 1, form));
    }
}
