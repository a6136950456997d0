package org.fabtally.agent.manual;

import static org.fabtally.agent.manual.Checkout.found;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A page of the manual or a section of one, in the little Markdown that the manual uses. */
record Page(String path, String text) {
    static final List<Page> ALL = Checkout.textsIn(List.of("README.md", "docs")).entrySet().stream()
            .map(file -> new Page(file.getKey(), file.getValue()))
            .toList();

    private static final Pattern FENCED = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```$");

    static Page at(String path) {
        return new Page(path, Checkout.read(path));
    }

    static String anchorOf(String heading) {
        return heading.replaceFirst("^#+ ", "")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                .replace(' ', '-');
    }

    /** The fenced blocks whose language matches a pattern. */
    List<String> blocks(String language) {
        return FENCED.matcher(text)
                .results()
                .filter(block -> block.group(1).matches(language))
                .map(block -> block.group(2).stripIndent())
                .toList();
    }

    /** The lines of the fenced blocks whose language matches a pattern, with continued ones joined. */
    List<String> lines(String language) {
        return blocks(language).stream()
                .flatMap(block -> block.replace("\\\n", " ").lines())
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
    }

    String prose() {
        return FENCED.matcher(text).replaceAll("");
    }

    /** What stands between backticks. */
    List<String> spans() {
        return spansIn(prose());
    }

    static List<String> spansIn(String text) {
        return found("`([^`]+)`", text).stream()
                .map(span -> span.replace("\\|", "|").replace('\n', ' '))
                .toList();
    }

    List<String> links() {
        return found("]\\(([^)\\s]+)\\)", prose().replaceAll("`[^`]+`", "code"));
    }

    List<String> anchors() {
        return found("(?m)^(#+ .*)", prose()).stream().map(Page::anchorOf).toList();
    }

    /** The prose from a heading to the next of its rank or higher. */
    Page section(String anchor) {
        List<String> lines = prose().lines()
                .dropWhile(line -> !line.matches("#+ .*") || !anchorOf(line).equals(anchor))
                .toList();
        if (lines.isEmpty()) {
            throw new AssertionError(path + " has no heading #" + anchor + ". Put it back, or edit this test.");
        }
        String next = "#{1," + lines.get(0).indexOf(' ') + "} .*";
        List<String> body =
                lines.stream().skip(1).takeWhile(line -> !line.matches(next)).toList();
        return new Page(path + "#" + anchor, String.join("\n", body));
    }

    /** The rows of the tables whose header matches a pattern, each as its cells. */
    List<List<String>> rows(String header) {
        List<List<String>> rows = new ArrayList<>();
        for (String table : found("(?m)((?:^\\|.*\\n?)+)", prose())) {
            if (Pattern.compile(header).matcher(table).lookingAt()) {
                table.lines().skip(2).map(Page::cells).forEach(rows::add);
            }
        }
        return rows;
    }

    /** What stands between backticks in the first column of the tables that it heads. */
    List<String> keys(String firstHeading) {
        return rows("\\| " + firstHeading + " \\|").stream()
                .flatMap(row -> spansIn(row.get(0)).stream())
                .toList();
    }

    private static List<String> cells(String row) {
        String[] parts = row.split("(?<!\\\\)\\|", -1);
        return Arrays.stream(parts, 1, parts.length - 1).map(String::strip).toList();
    }

    @Override
    public String toString() {
        return path;
    }
}
