package org.fabtally.agent.text;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The zone that {@code TZ} names, as {@code date} reads it. For a path or a rule Java takes today's offset all year,
 * and it gives {@code GMT+1} the opposite sign.
 */
public final class LocalZone {
    /** POSIX counts hours west of Greenwich. */
    private static final Pattern FIXED = Pattern.compile("(?:[A-Za-z]{3,}|<[^>]+>)([+-]?)(\\d\\d?)(?::(\\d\\d))?");

    private LocalZone() {}

    /** @param warn hears when Java's guess has to do */
    public static ZoneId ofProcess(Consumer<String> warn) {
        ZoneId guess = ZoneId.systemDefault();
        String variable = System.getenv().getOrDefault("TZ", "");
        if (variable.isEmpty()) {
            return guess;
        }
        return named(variable).orElseGet(() -> {
            warn.accept("TZ is %s, which names no time zone, so times are in %s. Write it like Europe/Paris."
                    .formatted(Spelling.quote(variable), Times.zoneName(guess)));
            return guess;
        });
    }

    static Optional<ZoneId> named(String variable) {
        String name = variable.replaceFirst("^:", "");
        try {
            Matcher fixed = FIXED.matcher(name);
            if (fixed.matches()) {
                int minutes = 60 * Integer.parseInt(fixed.group(2))
                        + (fixed.group(3) == null ? 0 : Integer.parseInt(fixed.group(3)));
                return Optional.of(ZoneOffset.ofTotalSeconds((fixed.group(1).equals("-") ? 60 : -60) * minutes));
            }
            if (Set.of("EST", "MST", "HST").contains(name)) {
                return Optional.of(ZoneId.of(name, ZoneId.SHORT_IDS));
            }
            String place = name.startsWith("/") ? Path.of(name).toRealPath().toString() : name;
            return Optional.of(ZoneId.of(place.replaceFirst("^(.*/zoneinfo/)?(posix/)?", "")));
        } catch (IOException | InvalidPathException | DateTimeException unknown) {
            return Optional.empty();
        }
    }
}
