package org.fabtally.agent.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds docs/limits.md to the code. A figure there is followed by a comment that names its constant. */
class LimitsTest {
    private static final Path CHECKOUT = Path.of(System.getProperty("fabtally.checkout"));
    private static final Pattern FIGURE =
            Pattern.compile("(\\d[\\d,]*)(?: (KiB|MiB|ms|s|min|h|d))?<!-- ([\\w.$]+)\\.(\\w+) -->");
    private static final Pattern SETTING = Pattern.compile("(?m)^\\| `([a-z_.]+)` \\| (\\w+) \\| ([^|]+) \\| .+ \\|$");
    private static final Map<String, Long> UNITS = Map.of(
            "KiB", 1L << 10, "MiB", 1L << 20, "ms", 1L, "s", 1000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    /** A statement that tells a user of a bound, or that reads a user's file up to one. */
    private static final Pattern REFUSAL = Pattern.compile(
            "(?:throw (?:new (?:Fabtally|Usage)Exception|new Refusal|(?:draft\\.)?refus\\w+)|UserText\\.read\\w*)\\((?s:.*?);\n");

    private static final Pattern BOUND =
            Pattern.compile("(?<![\\w.])(?:(?:MOST|LONGEST|LARGEST|LIMIT)(?:_[A-Z_]+)?|[A-Z_]+_MAX)\\b");

    /** By class name. */
    private static final Map<String, Path> SOURCES = new TreeMap<>();

    private static String page;

    @BeforeAll
    static void findTheSources() throws IOException {
        page = Files.readString(CHECKOUT.resolve("docs/limits.md"));
        for (String module : List.of("model", "transport-native", "storage", "analysis", "emulator", "agent")) {
            Path root = CHECKOUT.resolve(module + "/src/main/java");
            try (Stream<Path> files = Files.walk(root)) {
                files.filter(Files::isRegularFile)
                        .forEach(file -> SOURCES.put(
                                root.relativize(file)
                                        .toString()
                                        .replace(".java", "")
                                        .replace('/', '.'),
                                file));
            }
        }
    }

    @Test
    void eachFigureIsItsConstant() throws ReflectiveOperationException {
        List<MatchResult> figures = FIGURE.matcher(page).results().toList();
        SoftAssertions all = new SoftAssertions();
        for (MatchResult figure : figures) {
            long unit = figure.group(2) == null ? 1 : UNITS.get(figure.group(2));
            all.assertThat(valuesOf(figure.group(3), figure.group(4)))
                    .as("docs/limits.md has %s", figure.group())
                    .containsExactly(Long.parseLong(figure.group(1).replace(",", "")) * unit);
        }
        all.assertAll();
        assertThat(figures).hasSize((int)
                Pattern.compile("\\S<!--").matcher(page).results().count());
    }

    @Test
    void eachSettingHasItsDefaultAndRange() {
        assertThat(SETTING.matcher(page).results()).hasSizeGreaterThan(15).allSatisfy(row -> {
            Setting setting = Setting.withKey(row.group(1)).orElseThrow();
            assertThat(setting.byDefault()).isEqualTo(row.group(2));
            assertThat(setting.kind().expected()).containsPattern(" " + Pattern.quote(row.group(3)) + "(, |$)");
        });
    }

    @Test
    void eachBoundThatRefusesAUserIsOnThePage() throws IOException {
        List<String> bounds = new ArrayList<>();
        for (Map.Entry<String, Path> source : SOURCES.entrySet()) {
            String name = source.getKey().substring(source.getKey().lastIndexOf('.') + 1);
            REFUSAL.matcher(Files.readString(source.getValue()))
                    .results()
                    .flatMap(refusal -> BOUND.matcher(refusal.group()).results())
                    .forEach(bound -> bounds.add(name + "." + bound.group()));
        }

        assertThat(bounds).contains("SettingsFile.LIMIT_BYTES", "HostList.MOST_HOSTS");
        String outerClasses = page.replaceAll("\\$\\w+", "");
        assertThat(bounds.stream().filter(bound -> !outerClasses.contains(bound + " -->")))
                .as("limits that docs/limits.md lacks")
                .isEmpty();
    }

    /** Of the classes whose names end so. Times are in milliseconds. */
    private static List<Long> valuesOf(String className, String constant) throws ReflectiveOperationException {
        String outer = className.replaceFirst("\\$.*", "");
        List<Long> values = new ArrayList<>();
        for (String name : SOURCES.keySet()) {
            if (name.endsWith("." + outer)) {
                for (Field field : Class.forName(name + className.substring(outer.length()))
                        .getDeclaredFields()) {
                    if (field.getName().equals(constant) && field.trySetAccessible()) {
                        Object value = field.get(null);
                        values.add(value instanceof Duration time ? time.toMillis() : ((Number) value).longValue());
                    }
                }
            }
        }
        return values;
    }
}
