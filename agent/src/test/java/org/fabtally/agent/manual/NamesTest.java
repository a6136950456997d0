package org.fabtally.agent.manual;

import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.fabtally.agent.settings.Setting;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Nothing that the manual names has been renamed or removed. */
class NamesTest {
    /** Names of other programs' settings and files, and examples of what users choose. */
    private static final Set<String> FOREIGN =
            Set.of("out_of_order_time_window", "ib_umad", "vl0_transmit_wait", "console_port");

    @RegisterExtension
    final Edits edits = new Edits();

    @Test
    void theArchitectureHasEveryModule() {
        Page page = Page.at("docs/architecture.md");
        edits.requireSame(page, "module", page.keys("Module"), Checkout.MODULES);
    }

    @Test
    void everyClassAndPackageThatTheMaintainersPagesNameExists() {
        Set<String> paths = new HashSet<>(Checkout.MAIN.keySet());
        paths.addAll(Checkout.TESTS.keySet());
        String files = String.join("\n", paths);
        for (Page page : Page.ALL) {
            boolean forMaintainers = page.path().matches("docs/(architecture|contributing)\\.md");
            for (String span : page.spans()) {
                if (span.matches("([a-z]+\\.)*[A-Z][a-z]\\w*") && (forMaintainers || span.endsWith("Test"))) {
                    edits.require(
                            files.contains("/" + span.replace('.', '/') + ".java"), page, "correct the class " + span);
                } else if (forMaintainers && span.matches("(agent|storage|analysis|transport|model)(\\.[a-z]+)+")) {
                    edits.require(
                            files.contains("/org/fabtally/" + span.replace('.', '/') + "/"),
                            page,
                            "correct the package " + span);
                }
            }
        }
    }

    @Test
    void everyThreadThatTheArchitectureNamesExists() {
        Page page = Page.at("docs/architecture.md");
        for (String thread : Checkout.found("(fabtally-[a-z-]+)", page.text())) {
            edits.require(
                    Checkout.MAIN.values().stream().anyMatch(text -> text.contains('"' + thread + '"')),
                    page,
                    "correct the thread " + thread);
        }
    }

    @Test
    void everyFileOfTheProjectThatAPageNamesExists() {
        String path = "(?<![\\w/.-])((?:scripts|config|packaging|bench|agent|storage)/[\\w@/.-]*\\w)";
        for (Page page : Page.ALL) {
            for (String file : Checkout.found(path, page.text())) {
                edits.require(
                        Files.exists(Checkout.ROOT.resolve(file)) || file.matches("bench/data|.*/target\\b.*"),
                        page,
                        "correct the path " + file);
            }
        }
    }

    /** Output fields, measures, setting keys and variables: what has an underscore in it, between backticks. */
    @Test
    void everyFieldAndVariableThatAPageNamesOccursInTheCode() {
        Set<String> words = new HashSet<>(FOREIGN);
        Consumer<String> learn = text -> Arrays.stream(text.split("\\W+"))
                .filter(word -> word.indexOf('_') > 0)
                .forEach(word -> words.add(word.toLowerCase(Locale.ROOT)));
        for (Map<String, String> files : List.of(Checkout.MAIN, Checkout.SHIPPED)) {
            files.values().forEach(learn);
        }
        Arrays.stream(Setting.values()).map(Setting::variable).forEach(learn);
        for (Page page : Page.ALL) {
            List<String> names = Checkout.found("\\b(FABTALLY_[A-Z_]*[A-Z])\\b", page.text());
            page.spans().stream()
                    .filter(span ->
                            span.matches("[a-z]\\w*_[a-z]+") && !span.matches("(infiniband|fabtally|process)_.*"))
                    .forEach(names::add);
            for (String name : names) {
                edits.require(
                        words.contains(name.toLowerCase(Locale.ROOT)),
                        page,
                        "correct `" + name + "`, which is nowhere in the code; or add it to FOREIGN in this test");
            }
        }
    }
}
