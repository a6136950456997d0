package org.fabtally.agent.manual;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LinksTest {
    @RegisterExtension
    final Edits edits = new Edits();

    @Test
    void everyLinkAndAnchorResolves() {
        for (Page page : Page.ALL) {
            for (String link : page.links()) {
                if (!link.matches("https?://.*")) {
                    String file = link.replaceFirst("#.*", "");
                    Path from = Path.of(page.path());
                    follow(page, link, file.isEmpty() ? from : from.resolveSibling(file));
                }
            }
        }
    }

    @Test
    void everyPageThatCodeOrAShippedFileCitesExists() {
        for (Map<String, String> files : List.of(Checkout.MAIN, Checkout.SHIPPED)) {
            files.forEach((path, text) -> Checkout.found("\\bdocs/([\\w-]+\\.md(?:#[\\w-]+)?)", text).stream()
                    .forEach(link -> follow(path, link, Path.of("docs", link.replaceFirst("#.*", "")))));
        }
    }

    @Test
    void everyPageIsInTheIndex() {
        Page index = Page.at("README.md").section("manual");
        for (Page page : Page.ALL) {
            edits.require(
                    page.path().equals("README.md") || index.links().contains(page.path()),
                    index,
                    "add a link to " + page);
        }
    }

    @Test
    void eachOfTheReadmesFiguresIsInTheBenchmarkThatItLinksTo() {
        Page figures = Page.at("README.md").section("figures");
        for (List<String> row : figures.rows("\\|")) {
            List<String> anchors = Checkout.found("\\(docs/benchmarks\\.md#([\\w-]+)\\)", String.join(" ", row));
            edits.require(anchors.size() == 1, figures, "link this row to its section of the benchmarks: " + row);
            for (String anchor : anchors) {
                Page source = Page.at("docs/benchmarks.md").section(anchor);
                for (String number : numbersIn(String.join(" ", row))) {
                    edits.require(
                            numbersIn(source.text()).contains(number),
                            figures,
                            "replace %s with the figure in %s".formatted(number, source));
                }
            }
        }
        edits.require(
                numbersIn(figures.text().replaceAll("(?m)^\\|.*", "")).isEmpty(),
                figures,
                "keep all numbers in the table, where they are checked");
    }

    private static List<String> numbersIn(String text) {
        return Checkout.found("(\\d+(?:[,.]\\d+)*)", text);
    }

    private void follow(Object from, String link, Path target) {
        boolean exists = Files.exists(Checkout.ROOT.resolve(target));
        edits.require(exists, from, "correct the link to " + link + ", which is no file");
        if (exists && link.contains("#")) {
            List<String> anchors = Page.at(target.toString()).anchors();
            edits.require(
                    anchors.contains(link.substring(link.indexOf('#') + 1)),
                    from,
                    "correct the link to " + link + ", whose anchors are " + anchors);
        }
    }
}
