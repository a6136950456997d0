package org.fabtally.agent.run;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.fabtally.agent.http.HttpServer;
import org.fabtally.agent.http.Security;
import org.fabtally.agent.reload.LiveSettings;
import org.fabtally.agent.settings.ListenAddress;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.model.FabtallyException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a running agent can be reached, and by whom: its network address, its socket, and its tokens and certificate. */
final class Listening {
    private static final Logger LOG = LoggerFactory.getLogger(Listening.class);

    private final HttpServer server;
    private volatile Optional<String> url = Optional.empty();

    Listening(HttpServer server) {
        this.server = server;
    }

    /** Throws what a start would for these settings, short of trying the address. */
    static void check(Settings settings) {
        Security.of(settings, warning -> {});
    }

    /** Throws now what {@link #start} would throw later for an address that is taken. */
    static void tryAddress(Settings settings) {
        settings.listenAddress()
                .filter(address -> settings.isSet(Setting.LISTEN))
                .ifPresent(address -> {
                    try {
                        new ServerSocket(address.port(), 1, InetAddress.getByName(address.host())).close();
                    } catch (IOException e) {
                        throw refusal(address, e);
                    }
                });
    }

    /** Gives the server its tokens and certificate, now and after each reload. */
    void secureBy(LiveSettings live) {
        boolean speaksTls = live.get().isSet(Setting.TLS_CERTIFICATE);
        live.follow(next -> {
            if (next.isSet(Setting.TLS_CERTIFICATE) != speaksTls) {
                throw new FabtallyException(
                        "Switching TLS on or off changes the agent's address, so it needs a restart.");
            }
            Security security = Security.of(next, LOG::warn);
            return () -> server.secure(security);
        });
    }

    void start(Settings settings) {
        settings.listenAddress().ifPresent(address -> listenOnNetwork(settings, address));
        try {
            server.serveSocketIn(settings.dataDirectory());
        } catch (IOException e) {
            throw new FabtallyException(
                    "Cannot make the agent's socket in %s: %s. Use a directory on a local Linux file system."
                            .formatted(settings.dataDirectory(), e.getMessage()),
                    e);
        }
    }

    Optional<String> url() {
        return url;
    }

    private void listenOnNetwork(Settings settings, ListenAddress address) {
        List<String> names =
                new ArrayList<>(List.of(settings.text(Setting.ALLOWED_HOSTS).split(",", -1)));
        names.addAll(List.of(address.host(), ThisHost.name(), ThisHost.shortName()));
        try {
            int port = server.serveNetwork(address.host(), address.port(), names);
            url = Optional.of(server.security().scheme() + "://" + new ListenAddress(address.host(), port));
            LOG.info("Listening on {}", url.get());
        } catch (IOException e) {
            if (settings.isSet(Setting.LISTEN)) {
                throw refusal(address, e);
            }
            LOG.warn(
                    "{} Commands on this host work without it; --listen takes another address, or off.",
                    problem(address, e));
        }
    }

    private static FabtallyException refusal(ListenAddress address, IOException cause) {
        return new FabtallyException(problem(address, cause) + " Give --listen another address, or off.", cause);
    }

    private static String problem(ListenAddress address, IOException cause) {
        return "Cannot listen on %s: %s.".formatted(address, cause.getMessage());
    }
}
