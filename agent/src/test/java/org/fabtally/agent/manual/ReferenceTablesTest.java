package org.fabtally.agent.manual;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fabtally.agent.service.Route;
import org.fabtally.analysis.check.ErrorRule;
import org.fabtally.analysis.check.Kind;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.FabricKind;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Quality;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Holds the manual's lists to the code's, in both directions. */
class ReferenceTablesTest {
    @RegisterExtension
    final Edits edits = new Edits();

    @Test
    void counters() {
        Page page = Page.at("docs/counters.md");
        List<String> rows = Counter.ALL.stream()
                .map(counter ->
                        "`%s` | %s | %s".formatted(counter.label(), counter.specificationName(), where(counter)))
                .toList();
        edits.requireSame(page, "row that begins", joined(page.rows("\\| Counter \\|"), 3), rows);
    }

    @Test
    void theLimitsOfErrorCounters() {
        Page page = Page.at("docs/findings.md");
        List<String> rows = ErrorRule.ALL.stream()
                .map(rule -> "`%s` | %s | %s"
                        .formatted(
                                rule.counter().label(),
                                worded(rule, rule.warning(LinkRate.UNKNOWN)),
                                worded(rule, rule.critical(LinkRate.UNKNOWN))))
                .toList();
        edits.requireSame(page, "row that begins", joined(page.rows("\\| Counter \\|"), 3), rows);

        String bySpeed = FabricKind.INFINIBAND.speeds().stream()
                .map(speed -> ErrorRule.SYMBOLS.warning(new LinkRate(4, speed)).perHour())
                .map("%.0f"::formatted)
                .collect(Collectors.joining(" | ", "| Warning, an hour | ", " |"));
        edits.require(page.text().contains(bySpeed), page, "give symbol errors the row " + bySpeed);
    }

    @Test
    void kindsOfFinding() {
        Page page = Page.at("docs/findings.md");
        edits.requireSame(
                page,
                "kind",
                page.keys("Kind"),
                Arrays.stream(Kind.values()).map(Kind::label).toList());
    }

    @Test
    void kindsOfEvent() {
        Page page = Page.at("docs/events.md");
        edits.requireSame(
                page,
                "kind",
                page.keys("Kind"),
                Arrays.stream(Event.Kind.values()).map(Event.Kind::label).toList());
    }

    @Test
    void qualityWords() {
        Counter any = Counter.SYMBOL_ERROR;
        String words = new Quality(any.bit(), any.bit(), any.bit(), any.bit(), true).words();
        Page page = Page.at("docs/collecting.md");
        List<String> listed = page.keys("Flag").stream()
                .map(word -> word.replace(":COUNTER", ""))
                .toList();
        edits.requireSame(
                page,
                "flag",
                listed,
                List.of(words.replace(":" + any.label(), "").split(" ", -1)));
    }

    /** {@code OpenApiTest} holds the files that describe routes to a running agent, parameters included. */
    @Test
    void routes() {
        Page page = Page.at("docs/api.md");
        List<String> served = Stream.concat(
                        Arrays.stream(Route.values()).map(Route::label),
                        Checkout.found("/openapi/([\\w-]+)\\.toml", String.join("\n", Checkout.MAIN.keySet())).stream())
                .filter(name -> !name.equals("shared"))
                .toList();
        List<String> listed = new ArrayList<>();
        for (List<String> row : page.rows("\\| Route \\|")) {
            for (String name : Page.spansIn(row.get(0))) {
                listed.add(name.replaceFirst("^/", "").replaceAll("[/.]", "-"));
                Route.named(name).ifPresent(route -> {
                    String needs = route.access() == Route.Access.READ ? "Reading" : "Control";
                    edits.require(
                            row.get(1).equals(needs), page, "put `%s` in a row that needs %s".formatted(name, needs));
                });
            }
        }
        edits.requireSame(page, "route", listed, served);
        for (Page other : Page.ALL) {
            for (String name : Checkout.found("(?<!:8428)/api/v1/([a-z][\\w/.]*\\w)", other.text())) {
                edits.require(
                        served.contains(name.replaceAll("[/.]", "-"))
                                || other.path().endsWith("remote-write.md"),
                        other,
                        "correct /api/v1/" + name + ", which is not served");
            }
        }
    }

    private static String where(Counter counter) {
        String fabrics = Arrays.stream(FabricKind.values())
                .filter(fabric -> fabric.columns().contains(counter))
                .map(FabricKind::title)
                .reduce((one, other) -> "Both")
                .orElseThrow();
        return fabrics + (FabricKind.OMNI_PATH.vlCounters().contains(counter) ? ", VL" : "");
    }

    private static String worded(ErrorRule rule, ErrorRule.Limit limit) {
        String hourly = rule.counter() == Counter.SYMBOL_ERROR ? "by speed" : "%.0f".formatted(limit.perHour());
        return Double.isInfinite(limit.burst()) ? "never" : "%s / %.0f".formatted(hourly, limit.burst());
    }

    private static List<String> joined(List<List<String>> rows, int cells) {
        return rows.stream()
                .map(row -> String.join(" | ", row.subList(0, cells)))
                .toList();
    }
}
