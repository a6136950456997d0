package org.fabtally.agent.remotewrite;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.text.LocalZone;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.Times;
import org.fabtally.model.FabtallyException;

/**
 * What {@code [remote_write]} says, checked.
 *
 * @param labels added to every series
 * @param from where sending starts, as the user wrote it; empty for the newest sweep
 */
public record WriteSettings(
        URI url,
        Map<String, String> labels,
        Map<String, String> headers,
        Credentials credentials,
        Optional<SSLContext> tls,
        long stepMs,
        String from,
        Duration timeout,
        int batchSamples,
        int connections) {
    /** Those that Prometheus reserves, but for Amazon's, and those that carry the request. */
    private static final Set<String> RESERVED_HEADERS = Set.of(
            "content-encoding",
            "content-type",
            "content-length",
            "user-agent",
            "x-prometheus-remote-write-version",
            "x-prometheus-remote-read-version",
            "accept-encoding",
            "authorization",
            "proxy-authorization",
            "proxy-authenticate",
            "www-authenticate",
            "keep-alive",
            "host",
            "connection",
            "expect",
            "upgrade",
            "transfer-encoding");

    /** Those that some series has of its own. */
    static final String RESERVED_LABELS =
            "__.*|fabric|guid|port|lid|switch|hca|uplink.*|collector|counter|kind|severity"
                    + "|node|node_guid|peer|peer_guid|peer_port|receiver|result|statistic|state|role|tier|version|vl";

    /** Empty without a URL. */
    public static Optional<WriteSettings> of(Settings settings) {
        if (!settings.isSet(Setting.REMOTE_WRITE_URL)) {
            return Optional.empty();
        }
        URI url = urlOf(settings.text(Setting.REMOTE_WRITE_URL));
        WriteSettings checked = new WriteSettings(
                url,
                labelsOf(settings),
                headersOf(settings),
                Credentials.of(settings),
                ClientTls.of(settings, url),
                settings.duration(Setting.REMOTE_WRITE_STEP).toMillis(),
                settings.text(Setting.REMOTE_WRITE_FROM),
                settings.duration(Setting.REMOTE_WRITE_TIMEOUT),
                settings.integer(Setting.REMOTE_WRITE_BATCH),
                settings.integer(Setting.REMOTE_WRITE_CONNECTIONS));
        checked.fromMs(System.currentTimeMillis());
        return Optional.of(checked);
    }

    Optional<Long> fromMs(long nowMs) {
        return from.isEmpty()
                ? Optional.empty()
                : Optional.of(Times.parse(
                        "remote_write.from", from, Times.Day.START, LocalZone.ofProcess(toldAtStart -> {}), nowMs));
    }

    /** The URL without its query, which may hold a key. */
    String receiver() {
        return url.getScheme() + "://" + url.getRawAuthority() + url.getRawPath();
    }

    private static URI urlOf(String text) {
        String expected = "remote_write.url must be a whole http or https URL,"
                + " such as http://metrics.example.org:8428/api/v1/write.";
        try {
            URI url = new URI(text);
            if (String.valueOf(url.getRawAuthority()).contains("@")) {
                throw new FabtallyException("remote_write.url must not hold a user or a password, since it is shown and"
                        + " logged. Use remote_write.username and remote_write.password_file.");
            }
            if (url.getHost() == null
                    || url.getPort() > 65_535
                    || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
                throw new FabtallyException(expected);
            }
            return url;
        } catch (URISyntaxException e) {
            throw new FabtallyException(expected);
        }
    }

    private static Map<String, String> labelsOf(Settings settings) {
        Map<String, String> labels = new LinkedHashMap<>();
        for (String item : itemsOf(settings, Setting.REMOTE_WRITE_LABELS)) {
            if (!item.matches("[a-zA-Z_]\\w* *= *\\S.*")) {
                throw new FabtallyException(
                        "remote_write.labels cannot hold %s. Write each as name=value, such as \"site=lyon\"."
                                .formatted(Spelling.quote(item)));
            }
            String name = item.substring(0, item.indexOf('=')).strip();
            if (name.matches(RESERVED_LABELS) || labels.containsKey(name)) {
                throw new FabtallyException(
                        "remote_write.labels cannot add the label %s, since series already have it. %s"
                                .formatted(
                                        name,
                                        name.equals("fabric") ? "Set remote_write.fabric." : "Choose another name."));
            }
            labels.put(name, item.substring(item.indexOf('=') + 1).strip());
        }
        labels.putIfAbsent("job", "fabtally");
        labels.put(
                "fabric",
                settings.isSet(Setting.REMOTE_WRITE_FABRIC)
                        ? settings.text(Setting.REMOTE_WRITE_FABRIC)
                        : settings.site().fabric());
        return labels;
    }

    private static Map<String, String> headersOf(Settings settings) {
        Map<String, String> headers = new LinkedHashMap<>();
        for (String item : itemsOf(settings, Setting.REMOTE_WRITE_HEADERS)) {
            if (!item.matches("[\\w-]+ *: *[!-~][ -~]*")) {
                throw new FabtallyException("Write each of remote_write.headers as a name, a colon and a value in ASCII"
                        + " with no comma, such as \"X-Scope-OrgID: hpc\".");
            }
            String name = item.substring(0, item.indexOf(':')).strip();
            if (RESERVED_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
                throw new FabtallyException("remote_write.headers cannot set %s. %s"
                        .formatted(
                                name,
                                name.equalsIgnoreCase("authorization")
                                        ? "Use remote_write.token_file, or username and password_file."
                                        : "The protocol sets it; remove it."));
            }
            headers.put(name, item.substring(item.indexOf(':') + 1).strip());
        }
        return headers;
    }

    private static List<String> itemsOf(Settings settings, Setting setting) {
        return Arrays.stream(settings.text(setting).split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
