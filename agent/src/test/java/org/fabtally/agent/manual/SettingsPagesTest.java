package org.fabtally.agent.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.analysis.score.Category;
import org.fabtally.analysis.score.Profile;
import org.fabtally.analysis.score.Term;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Holds settings and variables, in the pages and in the shipped file, to the table of settings. */
class SettingsPagesTest {
    private static final String SHIPPED = "config/fabtally.toml";
    private static final Set<String> TABLES = Arrays.stream(Setting.values())
            .map(Setting::key)
            .filter(key -> key.contains("."))
            .map(key -> key.substring(0, key.indexOf('.')))
            .collect(Collectors.toSet());

    @RegisterExtension
    final Edits edits = new Edits();

    @TempDir
    Path folder;

    @Test
    void theShippedFileShowsEverySettingWithItsDefault() {
        Settings asShipped = load(Checkout.read(SHIPPED));
        Settings uncommented = load(Checkout.read(SHIPPED).replaceAll("(?m)^#(\\w+ = )", "$1"));
        for (Setting setting : Setting.values()) {
            edits.require(!asShipped.isSet(setting), SHIPPED, "put # before " + setting.key());
            edits.require(uncommented.isSet(setting), SHIPPED, "add a line for " + setting.key());
            edits.require(
                    setting.byDefault().isEmpty() || uncommented.text(setting).equals(setting.byDefault()),
                    SHIPPED,
                    "give %s its default, %s".formatted(setting.key(), setting.byDefault()));
        }
    }

    /** These have no default in the table of settings, since each kind of fabric has its own. */
    @Test
    void weightsAndThresholdsAreThoseOfTheProfiles() {
        Map<String, Number> defaults = new TreeMap<>();
        for (Profile profile : List.of(Profile.OMNI_PATH, Profile.INFINIBAND)) {
            Page page = Page.at("docs/analysis.md").section(Page.anchorOf("# On " + profile.fabric()));
            // A term's weight follows it, or stands at the end of its row.
            String weight = profile.equals(Profile.INFINIBAND) ? "`%s` %d\\b" : "`%s`.*\\| %d \\|\\n";
            for (Term term : profile.terms()) {
                if (Setting.withKey("weights." + term.name()).isPresent()) {
                    defaults.put("weights." + term.name(), term.weight());
                    boolean asOnInfiniBand = profile.equals(Profile.OMNI_PATH)
                            && Set.of(Category.SECURITY, Category.ROUTING).contains(term.category());
                    edits.require(
                            asOnInfiniBand
                                    || Pattern.compile(weight.formatted(term.name(), term.weight()))
                                            .matcher(page.text())
                                            .find(),
                            page,
                            "give %s its weight, %d".formatted(term.name(), term.weight()));
                }
            }
            profile.thresholds().forEach((category, level) -> defaults.put("thresholds." + category.label(), level));
        }
        Settings shown = load(Checkout.read(SHIPPED).replaceAll("(?m)^#(\\w+ = )", "$1"));
        defaults.forEach((key, value) -> edits.require(
                shown.number(Setting.withKey(key).orElseThrow()) == value.longValue(),
                SHIPPED,
                "give %s its default, %s".formatted(key, value)));
    }

    @Test
    void everyTomlExampleLoads() {
        for (Page page : Page.ALL) {
            page.blocks("toml").forEach(block -> edits.requireSuccess(page, block.strip(), () -> load(block)));
        }
    }

    @Test
    void everySettingThatAPageNamesExists() {
        for (Page page : Page.ALL) {
            for (String span : page.spans()) {
                for (String key : Checkout.found("^([a-z_]+\\.[a-z_]+)(?: = .*)?$", span)) {
                    if (TABLES.contains(key.substring(0, key.indexOf('.'))) && !key.matches(".*\\.(md|toml)")) {
                        edits.require(
                                Setting.withKey(key).isPresent(), page, "correct `" + key + "`, which is no setting");
                    }
                }
            }
        }
    }

    @Test
    void everyDefaultInATableIsTheSettingsOwn() {
        for (Page page : Page.ALL) {
            for (String header : Checkout.found("(?m)^(\\|.*\\| Default \\|.*)$", page.prose())) {
                List<String> columns = Checkout.found("\\| *(\\w*)[^|]*(?=\\|)", header);
                int keys = columns.indexOf("Setting");
                if (keys >= 0) {
                    page.rows("\\Q" + header + "\\E")
                            .forEach(row -> compare(page, row.get(keys), row.get(columns.indexOf("Default"))));
                }
            }
        }
    }

    @Test
    void thePageOfVariablesHasThoseThatAreRead() {
        Set<String> read = new TreeSet<>();
        Checkout.MAIN.forEach((path, text) -> {
            if (!path.matches("(bench|peers)/.*")) {
                read.addAll(Checkout.found(
                        "(?:getenv\\(|(?:[eE]nvironment|getenv)[()]*\\.get\\w*\\(|variable\\([\\w.()]+, )\"(\\w+)\"",
                        text));
            }
        });
        Checkout.SHIPPED.forEach((path, text) -> {
            if (path.matches(".*launcher-.*|config/scheduler/.*")) {
                read.addAll(Checkout.found("\\$\\{((?:FABTALLY|JAVA|JDK|XDG)_[A-Z_]+):?[-=]", text));
            }
        });
        Page page = Page.at("docs/environment.md");
        Set<String> listed = new TreeSet<>(page.keys("Variable"));
        for (Setting setting : Setting.values()) {
            // One rule on the page of settings covers these.
            read.remove(setting.variable());
            listed.remove(setting.variable());
        }
        edits.requireSame(page, "variable", listed, read);
    }

    /** A default is compared where it begins with a number or is code; "None" and the like are not. */
    private void compare(Page page, String keyCell, String defaultCell) {
        List<String> keys = Page.spansIn(keyCell);
        List<String> shown = List.of(defaultCell.split(", ", -1));
        for (int i = 0; i < keys.size(); i++) {
            String key = keys.get(i);
            List<Setting> named = Setting.withKey(key).map(List::of).orElseGet(() -> inTablesOf(page, key));
            edits.require(!named.isEmpty(), page, "correct `" + key + "`, which is no setting");
            if (shown.size() == keys.size() && shown.get(i).matches("[`\\d].*") && !named.isEmpty()) {
                String value = shown.get(i).replaceAll("[`\", ]", "").replaceFirst("(?<=\\d[dy])(ays?|ears?)", "");
                List<String> defaults = named.stream().map(Setting::byDefault).toList();
                edits.require(
                        defaults.stream()
                                        .anyMatch(own -> own.equals(value)
                                                || own.replaceFirst("y\\dd", "y")
                                                        .equals(value))
                                || inTablesOf(page, key).stream()
                                        .anyMatch(other -> other.byDefault().equals(value)),
                        page,
                        "give %s its default, %s".formatted(key, String.join(" or ", defaults)));
            }
        }
    }

    /** The settings of that name in the TOML tables that the page speaks of. */
    private static List<Setting> inTablesOf(Page page, String key) {
        return TABLES.stream()
                .filter(table -> page.text().contains("[" + table + "]"))
                .map(table -> Setting.withKey(table + "." + key))
                .flatMap(Optional::stream)
                .toList();
    }

    private Settings load(String toml) {
        try {
            Path file = Files.writeString(folder.resolve("example.toml"), toml);
            return Settings.withoutForeignFiles(new Site("default", file, Map.of(), folder), Map.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
