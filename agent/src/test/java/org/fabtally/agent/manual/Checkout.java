package org.fabtally.agent.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The project's own files, by their paths from its root. */
final class Checkout {
    static final Path ROOT = Path.of(System.getProperty("fabtally.checkout"));
    static final List<String> MODULES = found("<module>(.*)</module>", read("pom.xml"));

    /** What users get besides the jars. */
    static final Map<String, String> SHIPPED =
            textsIn(List.of("config", "packaging", "scripts", "fabtally", "bench/run"));

    static final Map<String, String> MAIN =
            textsIn(MODULES.stream().map(module -> module + "/src/main").toList());
    static final Map<String, String> TESTS =
            textsIn(MODULES.stream().map(module -> module + "/src/test/java").toList());

    private Checkout() {}

    static String read(String path) {
        try {
            return new String(Files.readAllBytes(ROOT.resolve(path)), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Map<String, String> textsIn(List<String> places) {
        Map<String, String> texts = new TreeMap<>();
        for (Path place :
                places.stream().map(ROOT::resolve).filter(Files::exists).toList()) {
            try (Stream<Path> files = Files.walk(place)) {
                files.filter(Files::isRegularFile)
                        .map(file -> ROOT.relativize(file).toString())
                        .filter(path -> !path.contains("node_modules") && !path.endsWith(".png"))
                        .forEach(path -> texts.put(path, read(path)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return Collections.unmodifiableMap(texts);
    }

    /** The first group of each match. */
    static List<String> found(String pattern, String text) {
        List<String> all = new ArrayList<>();
        Pattern.compile(pattern).matcher(text).results().forEach(match -> all.add(match.group(1)));
        return all;
    }
}
