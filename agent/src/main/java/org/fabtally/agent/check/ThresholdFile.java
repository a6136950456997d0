package org.fabtally.agent.check;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.agent.text.Spelling;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.UserText;

/**
 * The threshold file of ibqueryerrors: lines of {@code Name=value}, and comments after {@code #}.
 *
 * @param ignored names that ibqueryerrors knows, and that no check judges by count
 */
public record ThresholdFile(Map<Counter, Long> thresholds, List<String> ignored) {
    public static final ThresholdFile NONE = new ThresholdFile(Map.of(), List.of());

    private static final String WHAT = "the threshold file";
    private static final int LARGEST_BYTES = 64 * 1024;
    private static final Pattern LINE = Pattern.compile("\"?([\\w -]*?\\w)\"?(?: *[=:;,] *| +)\"?(\\d.*?)\"?[ ;,]*");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}|\\d{1,3}(?:[, _]\\d{3}){1,5}");
    private static final Pattern DETAIL = Pattern.compile(
            "Port(LocalPhysical|MalformedPkt|BufferOverrun|DLIDMapping"
                    + "|VLMapping|Looping)Errors|Port(Inactive|NeighborMTU|SwLifetimeLimit|SwHOQLifetimeLimit)Discards",
            Pattern.CASE_INSENSITIVE);

    public static String textOf(Path file) {
        return UserText.read(file, WHAT, LARGEST_BYTES);
    }

    public static ThresholdFile read(Path file) {
        return parse(textOf(file), WHAT + " " + file);
    }

    /** Of two lines for one counter the last counts, as in ibqueryerrors. */
    public static ThresholdFile parse(String text, String what) {
        Map<Counter, Long> thresholds = new EnumMap<>(Counter.class);
        List<String> ignored = new ArrayList<>();
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = UserText.asTyped(lines.get(i))
                    .split("#", -1)[0]
                    .replaceAll("\\h+", " ")
                    .strip();
            if (line.isEmpty()) {
                continue;
            }
            String where = "Line %d of %s".formatted(i + 1, what);
            Matcher parts = LINE.matcher(line);
            if (line.length() > 200 || !parts.matches()) {
                throw new FabtallyException("%s is %s. Write it like SymbolErrorCounter=10, or put # before it."
                        .formatted(where, Spelling.quote(line)));
            }
            String name = parts.group(1);
            long value = number(parts.group(2), where);
            Optional<Counter> counter = Counter.named(name);
            if (counter.isPresent() && counter.get().unit() == Counter.Unit.ERRORS) {
                thresholds.put(counter.get(), value);
            } else if (counter.isPresent() || DETAIL.matcher(name).matches()) {
                ignored.add(name);
            } else {
                List<String> known =
                        Counter.ALL.stream().map(Counter::specificationName).toList();
                throw new FabtallyException("%s names %s, which is no counter. %s"
                        .formatted(
                                where, Spelling.quote(name), Spelling.advice(name, known, "Use perfquery's names.")));
            }
        }
        return new ThresholdFile(thresholds, ignored);
    }

    private static long number(String text, String where) {
        if (text.toLowerCase(Locale.ROOT).matches("0x[0-9a-f]{1,15}")) {
            return Long.parseLong(text.substring(2), 16);
        }
        if (!NUMBER.matcher(text).matches()) {
            throw new FabtallyException(
                    "%s has the value %s. Give a whole number, such as 100.".formatted(where, Spelling.quote(text)));
        }
        return Long.parseLong(text.replaceAll("\\D", ""));
    }
}
