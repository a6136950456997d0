package org.fabtally.agent.settings;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.fabtally.agent.text.Spelling;

/** What to tell someone who has mistyped a setting's key, variable or value. */
public final class Mistakes {
    private static final String PREFIX = "FABTALLY_";

    private Mistakes() {}

    /** The message for a key that is not in the table. */
    public static String unknownKey(String key) {
        List<String> keys = Arrays.stream(Setting.values()).map(Setting::key).toList();
        // The commonest slip in TOML: a key written below the wrong [table].
        String elsewhere = keys.stream()
                .filter(known -> lastPart(known).equals(lastPart(key)))
                .map(known -> known.contains(".")
                        ? "It belongs under [" + known.substring(0, known.indexOf('.')) + "], as '" + known + "'."
                        : "'" + known + "' belongs above the first [table].")
                .collect(Collectors.joining(" "));
        return "there is no setting %s. %s"
                .formatted(
                        Spelling.quote(key),
                        elsewhere.isEmpty()
                                ? Spelling.advice(key, keys, "'fabtally config show' lists them all.")
                                : elsewhere);
    }

    /** A sentence for each variable that looks like a slip for a setting's. Its value, perhaps a key, is left out. */
    public static List<String> misspeltVariables(Site site) {
        List<String> known = new ArrayList<>(List.of("FABRIC", "CONFIG", "SERVER", "JAVA_OPTS"));
        for (Setting setting : Setting.values()) {
            known.add(setting.variable().substring(PREFIX.length()));
        }
        List<String> slips = new ArrayList<>();
        for (String name : new TreeSet<>(site.environment().keySet())) {
            String rest = name.startsWith(PREFIX) ? name.substring(PREFIX.length()) : "";
            if (!rest.isEmpty() && !known.contains(rest)) {
                Spelling.nearest(rest, known).stream()
                        .limit(1)
                        .forEach(meant -> slips.add("The variable %s is ignored. Did you mean %s?"
                                .formatted(Spelling.quote(name), PREFIX + meant)));
            }
        }
        return slips;
    }

    static String badValue(String name, Setting setting, String text) {
        Kind kind = setting.kind();
        return "%s cannot be %s. It must be %s. %s"
                .formatted(
                        name,
                        setting.isSecret() ? "what was given" : Spelling.quote(text),
                        kind.expected(),
                        Spelling.advice(text, kind.words(), ""))
                .strip();
    }

    private static String lastPart(String key) {
        return key.substring(key.lastIndexOf('.') + 1);
    }
}
