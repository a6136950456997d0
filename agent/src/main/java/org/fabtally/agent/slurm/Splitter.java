package org.fabtally.agent.slurm;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a line of a listing into its fields, each trimmed. */
interface Splitter {
    List<String> split(String line);

    /** By the columns that sacct marks with dashes below its header. */
    static Splitter under(String dashes) {
        List<Integer> starts = Pattern.compile("-+")
                .matcher(dashes)
                .results()
                .map(MatchResult::start)
                .toList();
        return line -> {
            List<String> fields = new ArrayList<>();
            for (int i = 0; i < starts.size(); i++) {
                int end = i + 1 < starts.size() ? Math.min(starts.get(i + 1), line.length()) : line.length();
                fields.add(line.substring(Math.min(starts.get(i), end), end).strip());
            }
            return fields;
        };
    }

    /** By what stands between the first two names of a header. */
    static Splitter ofHeader(String header) {
        Matcher between = Pattern.compile("[^\\w\\s\"()/:]+|\\t").matcher(header);
        return between.find() ? at(between.group()) : Splitter::atSpaces;
    }

    /** By the likeliest separator in a row of values. */
    static Splitter ofRow(String row) {
        int bar = row.indexOf('|');
        if (bar >= 0) {
            // sacct --delimiter takes several characters, as in "|#".
            String two = row.substring(bar, Math.min(bar + 2, row.length()));
            boolean always =
                    two.matches("\\|[^\\w\\s|]") && !row.replace(two, "").contains("|");
            return at(always ? two : "|");
        }
        for (String separator : List.of("\t", ";")) {
            if (row.contains(separator)) {
                return at(separator);
            }
        }
        return atSpaces(row).size() < at(",").split(row).size() ? at(",") : Splitter::atSpaces;
    }

    /** A reason in parentheses and "CANCELLED by 1000" are one field each. */
    private static List<String> atSpaces(String line) {
        return Pattern.compile("\\(.*|CANCELLED by \\S+|\\S+")
                .matcher(line)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    /** Quotes, as a spreadsheet writes them, hold a field together, and so do a host list's brackets among commas. */
    private static Splitter at(String separator) {
        return line -> {
            List<String> fields = new ArrayList<>();
            String ended = line + separator;
            for (int start = 0; start <= line.length(); ) {
                int closing = line.startsWith("\"", start) ? ended.indexOf("\"" + separator, start + 1) : -1;
                int end = closing >= 0 ? closing + 1 : next(line, separator, start);
                fields.add((closing >= 0 ? line.substring(start + 1, closing) : line.substring(start, end)).strip());
                start = end + separator.length();
            }
            return fields;
        };
    }

    private static int next(String line, String separator, int start) {
        boolean inBrackets = false;
        int end = start;
        for (; end < line.length() && (inBrackets || !line.startsWith(separator, end)); end++) {
            char c = line.charAt(end);
            inBrackets = separator.equals(",") && (c == '[' || (inBrackets && c != ']'));
        }
        return end;
    }
}
