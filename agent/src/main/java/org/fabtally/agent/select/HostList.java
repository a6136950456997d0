package org.fabtally.agent.select;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.UsageException;

/** Slurm's host lists, such as {@code cn[001-004,010],rack[1-2]gpu[1-8]}. */
public final class HostList {
    /** More hosts than a subnet has LIDs. */
    static final int MOST_HOSTS = 65_536;

    private static final int LONGEST_NAME = 255;
    private static final Pattern RANGE = Pattern.compile(" *(\\d{1,18})(?: *- *(\\d{1,18}))? *");

    /** Numbers are padded with zeros to the width of the first. */
    private record Range(long first, long last, int width) {
        int longest() {
            return Math.max(width, Long.toString(last).length());
        }
    }

    /** A pair of brackets, and the text before it. */
    private record Bracket(String before, List<Range> ranges) {
        List<String> textsAfter(String head) {
            List<String> texts = new ArrayList<>();
            for (Range range : ranges) {
                for (long number = range.first; number <= range.last; number++) {
                    String digits = Long.toString(number);
                    texts.add(head + before + "0".repeat(Math.max(0, range.width - digits.length())) + digits);
                }
            }
            return texts;
        }
    }

    private HostList() {}

    /** Every host of a whole list, in its order. */
    public static List<String> hosts(String list) {
        List<String> hosts = new ArrayList<>();
        items(list).forEach(item -> hosts.addAll(expand(item, MOST_HOSTS - hosts.size())));
        return hosts;
    }

    /** Splits at the commas outside brackets. */
    static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        boolean inBrackets = false;
        int start = 0;
        for (int i = 0; i <= list.length(); i++) {
            char c = i < list.length() ? list.charAt(i) : ',';
            inBrackets = i < list.length() && (c == '[' || (inBrackets && c != ']'));
            if (c == ',' && !inBrackets) {
                items.add(list.substring(start, i).strip());
                start = i + 1;
            }
        }
        items.removeIf(String::isEmpty);
        return items;
    }

    /** Expands one item's brackets. The count and the length of the names are checked before any is built. */
    static List<String> expand(String item, int mostHosts) {
        List<Bracket> brackets = new ArrayList<>();
        int position = 0;
        for (int open = item.indexOf('['); open >= 0; open = item.indexOf('[', position)) {
            int close = item.indexOf(']', open);
            if (close < 0) {
                throw malformed(item);
            }
            brackets.add(new Bracket(item.substring(position, open), ranges(item, item.substring(open + 1, close))));
            position = close + 1;
        }
        String tail = item.substring(position);
        checkLength(item, brackets, tail);
        int count = count(item, brackets, mostHosts);
        // Brackets with one number join the text, so that a name has few parts however it is written.
        List<List<String>> parts = new ArrayList<>();
        String fixed = "";
        for (Bracket bracket : brackets) {
            List<String> texts = bracket.textsAfter(fixed);
            fixed = texts.size() == 1 ? texts.get(0) : "";
            if (texts.size() > 1) {
                parts.add(texts);
            }
        }
        return product(parts, fixed + tail, count);
    }

    private static List<Range> ranges(String item, String inBrackets) {
        List<Range> ranges = new ArrayList<>();
        for (String text : inBrackets.split(",", -1)) {
            Matcher range = RANGE.matcher(text);
            if (!range.matches()) {
                throw malformed(item);
            }
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
            if (last < first) {
                throw malformed(item);
            }
            ranges.add(new Range(first, last, range.group(1).length()));
        }
        return ranges;
    }

    private static void checkLength(String item, List<Bracket> brackets, String tail) {
        long longest = tail.length();
        for (Bracket bracket : brackets) {
            longest += bracket.before.length()
                    + bracket.ranges.stream().mapToInt(Range::longest).max().orElse(0);
        }
        if (longest > LONGEST_NAME) {
            throw new UsageException("%s is longer than any name: the limit is %d characters."
                    .formatted(Spelling.quote(item), LONGEST_NAME));
        }
    }

    private static int count(String item, List<Bracket> brackets, int mostHosts) {
        // A double is exact up to the limit, and cannot overflow beyond it.
        double count = 1;
        for (Bracket bracket : brackets) {
            count *= bracket.ranges.stream()
                    .mapToDouble(range -> (double) (range.last - range.first + 1))
                    .sum();
        }
        if (count > mostHosts) {
            throw new UsageException("%s takes the selection past the limit of %,d hosts. Use a glob such as 'cn*'."
                    .formatted(Spelling.quote(item), MOST_HOSTS));
        }
        return (int) count;
    }

    /** The last part changes fastest. */
    private static List<String> product(List<List<String>> parts, String tail, int count) {
        List<String> hosts = new ArrayList<>(count);
        StringBuilder host = new StringBuilder();
        for (int index = 0; index < count; index++) {
            host.setLength(0);
            int stride = count;
            for (List<String> part : parts) {
                stride /= part.size();
                host.append(part.get(index / stride % part.size()));
            }
            hosts.add(host.append(tail).toString());
        }
        return hosts;
    }

    private static UsageException malformed(String item) {
        return new UsageException("%s is not a host list. Brackets hold numbers and rising ranges: cn[001-004,010]."
                .formatted(Spelling.quote(item)));
    }
}
