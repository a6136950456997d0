package org.fabtally.agent.settings;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where HTTP is served.
 *
 * @param host as a URL has it, so an IPv6 address is in brackets
 * @param port zero for any free one
 */
public record ListenAddress(String host, int port) {
    private static final Pattern FORM = Pattern.compile("(?:(\\[[\\w:.%]+]|[\\w.-]+)?:)?(\\d{1,5})");

    /** A port alone means loopback: serving the network is never implied. */
    static Optional<ListenAddress> parse(String text) {
        Matcher address = FORM.matcher(text);
        if (!address.matches() || Integer.parseInt(address.group(2)) > 0xffff) {
            return Optional.empty();
        }
        return Optional.of(new ListenAddress(
                address.group(1) == null ? "127.0.0.1" : address.group(1), Integer.parseInt(address.group(2))));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
