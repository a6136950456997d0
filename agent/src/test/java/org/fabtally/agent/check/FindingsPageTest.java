package org.fabtally.agent.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.fabtally.analysis.check.ErrorRule;
import org.fabtally.analysis.check.Kind;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.LinkRate;
import org.junit.jupiter.api.Test;

/** Holds the manual's tables to the code. */
class FindingsPageTest {
    @Test
    void everyCounterHasARowWithItsLimits() throws IOException {
        List<List<String>> rows = rowsUnder("## Counters");
        assertThat(rows)
                .extracting(row -> row.get(0))
                .containsExactlyElementsOf(
                        Counter.ALL.stream().map(Counter::label).toList());
        for (Counter counter : Counter.ALL) {
            List<String> limits = ErrorRule.ALL.stream()
                    .filter(rule -> rule.counter() == counter)
                    .map(rule -> List.of(
                            worded(counter, rule.warning(LinkRate.UNKNOWN)),
                            worded(counter, rule.critical(LinkRate.UNKNOWN))))
                    .findFirst()
                    .orElse(List.of("", ""));
            assertThat(rows.get(counter.id()).subList(2, 4)).as(counter.label()).isEqualTo(limits);
        }
    }

    @Test
    void symbolErrorsAreGivenForEverySpeed() throws IOException {
        StringBuilder row = new StringBuilder("| Warning, an hour |");
        FabricKind.INFINIBAND
                .speeds()
                .forEach(speed -> row.append(" %.0f |"
                        .formatted(ErrorRule.SYMBOLS
                                .warning(new LinkRate(4, speed))
                                .perHour())));
        assertThat(page()).contains(row);
    }

    @Test
    void everyKindHasARow() throws IOException {
        assertThat(rowsUnder("## Kinds"))
                .extracting(row -> row.get(0))
                .containsExactlyInAnyOrderElementsOf(
                        Arrays.stream(Kind.values()).map(Kind::label).toList());
    }

    private static String worded(Counter counter, ErrorRule.Limit limit) {
        String hourly = counter == Counter.SYMBOL_ERROR ? "by speed" : "%.0f".formatted(limit.perHour());
        return Double.isInfinite(limit.burst()) ? "" : "%s / %.0f".formatted(hourly, limit.burst());
    }

    private static List<List<String>> rowsUnder(String heading) throws IOException {
        return page().lines()
                .dropWhile(line -> !line.equals(heading))
                .skip(1)
                .takeWhile(line -> !line.startsWith("## "))
                .filter(line -> line.startsWith("| `"))
                .map(line -> Arrays.stream(line.replace("`", "").split("\\|", -1))
                        .skip(1)
                        .map(String::strip)
                        .toList())
                .toList();
    }

    private static String page() throws IOException {
        return Files.readString(Path.of("..", "docs", "findings.md"));
    }
}
