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

    /** Expands one item's brackets. The size is checked before anything is built. */
    static List<String> expand(String item, int mostHosts) {
        List<String> hosts = List.of("");
        int position = 0;
        for (int open = item.indexOf('['); open >= 0; open = item.indexOf('[', position)) {
            int close = item.indexOf(']', open);
            if (close < 0) {
                throw malformed(item);
            }
            List<String> numbers = numbers(item, item.substring(open + 1, close), mostHosts / hosts.size());
            hosts = joined(item, hosts, item.substring(position, open), numbers);
            position = close + 1;
        }
        return joined(item, hosts, item.substring(position), List.of(""));
    }

    private static List<String> joined(String item, List<String> heads, String middle, List<String> tails) {
        if (heads.get(0).length() + middle.length() > LONGEST_NAME) {
            throw new UsageException("%s is longer than any name: the limit is %d characters."
                    .formatted(Spelling.quote(item), LONGEST_NAME));
        }
        List<String> hosts = new ArrayList<>();
        heads.forEach(head -> tails.forEach(tail -> hosts.add(head + middle + tail)));
        return hosts;
    }

    private static List<String> numbers(String item, String ranges, int most) {
        List<String> numbers = new ArrayList<>();
        for (String text : ranges.split(",", -1)) {
            Matcher range = RANGE.matcher(text);
            if (!range.matches()) {
                throw malformed(item);
            }
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
            if (last < first) {
                throw malformed(item);
            }
            if (last - first >= most - numbers.size()) {
                throw new UsageException("%s takes the selection past the limit of %,d hosts. Use a glob such as 'cn*'."
                        .formatted(Spelling.quote(item), MOST_HOSTS));
            }
            for (long number = first; number <= last; number++) {
                String digits = Long.toString(number);
                numbers.add("0".repeat(Math.max(0, range.group(1).length() - digits.length())) + digits);
            }
        }
        return numbers;
    }

    private static UsageException malformed(String item) {
        return new UsageException("%s is not a host list. Brackets hold numbers and rising ranges: cn[001-004,010]."
                .formatted(Spelling.quote(item)));
    }
}
