package org.fabtally.agent.settings;

import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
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
    private static final int NAME_CHARS_MAX = 1024;

    private static final Pattern ENTRY = Pattern.compile(
            "\"?(?<guid>[0-9A-Fa-fxX:]++)\"?(?:\\h*+(?<separator>[,;|])\\h*+|\\h++|(?=[\"#])|$)(?<rest>.*)",
            Pattern.DOTALL);
    private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"]++|\"\")*+\"");
    private static final Pattern BLANK = Pattern.compile("[\\h,;\"]*+(?:#.*)?", Pattern.DOTALL);

    /** No title starts so, but a GUID does that is mistyped or that a spreadsheet took for a number. */
    private static final Pattern MEANT_AS_GUID =
            Pattern.compile("(?i)\"?(0x|\\p{XDigit}{12}|\\d(?:[.,]\\d++)?e\\+\\d++)");

    private GuidFile() {}

    /** {@code ib-node-name-map}: a name is quoted, or runs up to a comment. A GUID with no name renames nothing. */
    static Map<Long, String> nodeNames(Path file) {
        Map<Long, String> names = read(
                file,
                "the node-name map",
                "a node GUID and a name in quotes, of up to %,d characters".formatted(NAME_CHARS_MAX),
                name -> Optional.of(name).filter(given -> given.length() <= NAME_CHARS_MAX));
        names.values().removeIf(String::isEmpty);
        return Collections.unmodifiableMap(names);
    }

    /** {@code guid2mkey}, by port GUID. */
    static Map<Long, Long> managementKeys(Path file) {
        return Collections.unmodifiableMap(read(
                file,
                "the M_Key file",
                "a port GUID and a key, each 0x and up to 16 hexadecimal digits",
                key -> Guids.parse(key).stream().boxed().findAny()));
    }

    private static <V> Map<Long, V> read(Path file, String what, String form, Function<String, Optional<V>> valueOf) {
        Iterator<String> lines = UserText.read(file, what, LIMIT_BYTES).lines().iterator();
        String malformed = "it must be " + form + ". Correct it, or put # before it.";
        Map<Long, V> values = new HashMap<>();
        int firstStray = 0;
        for (int number = 1; lines.hasNext(); number++) {
            String line = UserText.asTyped(lines.next());
            if (BLANK.matcher(line).matches()) {
                continue;
            }
            Matcher entry = ENTRY.matcher(line);
            OptionalLong guid = entry.matches() ? Guids.parse(entry.group("guid")) : OptionalLong.empty();
            Optional<V> value =
                    guid.isEmpty() ? Optional.empty() : valueIn(entry).flatMap(valueOf);
            Matcher meant = MEANT_AS_GUID.matcher(line);
            if (value.isPresent()) {
                // Of two entries for one GUID, the first counts.
                values.putIfAbsent(guid.getAsLong(), value.get());
            } else if (meant.lookingAt() && UserText.isRounded(meant.group(1))) {
                throw refusal(file, what, number, "the GUID " + UserText.ROUNDED);
            } else if (meant.lookingAt() || guid.isPresent() || !values.isEmpty()) {
                throw refusal(file, what, number, malformed);
            } else if (firstStray == 0) {
                firstStray = number;
            }
        }
        if (values.isEmpty() && firstStray > 0) {
            throw refusal(file, what, firstStray, malformed);
        }
        return values;
    }

    /** Empty for a quote that never closes. Further columns of a sheet are left out. */
    private static Optional<String> valueIn(Matcher entry) {
        String rest = UserText.withStraightQuotes(entry.group("rest"));
        Matcher quoted = QUOTED.matcher(rest);
        if (quoted.lookingAt()) {
            // A sheet puts its own quotes around the format's.
            return Optional.of(
                    UserText.unquoted(UserText.unquoted(quoted.group())).strip());
        }
        String ends = "#\t" + Objects.requireNonNullElse(entry.group("separator"), "");
        return rest.startsWith("\"") ? Optional.empty() : Optional.of(rest.split("[" + ends + "]", 2)[0].strip());
    }

    private static FabtallyException refusal(Path file, String what, int line, String problem) {
        return new FabtallyException("Cannot read %s %s, line %d: %s".formatted(what, file, line, problem));
    }
}
