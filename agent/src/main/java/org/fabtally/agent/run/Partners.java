package org.fabtally.agent.run;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.fabtally.agent.api.Frames;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.client.Credentials;
import org.fabtally.agent.client.RemoteClient;
import org.fabtally.agent.collect.Collector;
import org.fabtally.agent.collect.election.Election;
import org.fabtally.agent.collect.request.Clock;
import org.fabtally.agent.http.Access;
import org.fabtally.agent.http.Call;
import org.fabtally.agent.http.Mount;
import org.fabtally.agent.http.Refusal;
import org.fabtally.agent.http.Reply;
import org.fabtally.agent.reload.LiveSettings;
import org.fabtally.agent.settings.HaSettings;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.standby.Agreement;
import org.fabtally.agent.standby.GroupStatus;
import org.fabtally.agent.standby.Member;
import org.fabtally.agent.standby.Message;
import org.fabtally.agent.standby.Messengers;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;
import org.fabtally.storage.Store;

/** Joins an agent to its master or standbys: their messages go over the API, under its control token. */
final class Partners {
    static final String PATH = Frames.API_PATH + "peer";

    private static final String PARAMETER = "message";
    /** Beyond a lease, for a master that reads a stretch of old windows from a busy disk. */
    private static final Duration SLOW_DISK = Duration.ofSeconds(30);

    private final HaSettings ha;
    private final Member member;
    private volatile Map<Long, RemoteClient> clients = Map.of();
    private volatile Agreement agreement = Agreement.of(Map.of());

    private Partners(HaSettings ha, LiveSettings settings, Store store) {
        this.ha = ha;
        member = new Member(ha.election(), ha.urls(), () -> agreement, store, ha.dropLimit(), Clock.SYSTEM);
        // A reload can bring a new token, or new values for what must agree.
        settings.follow(next -> {
            Map<Long, RemoteClient> asking = clientsOf(ha, next);
            return () -> {
                clients = asking;
                agreement = Agreement.of(HaSettings.agreed(next));
            };
        });
    }

    /** Empty for an agent that runs alone. */
    static Optional<Partners> of(LiveSettings settings, Store store) {
        return HaSettings.of(settings.get()).map(ha -> new Partners(ha, settings, store));
    }

    /** Throws what a start would. */
    static void check(Settings settings) {
        HaSettings.of(settings).ifPresent(ha -> clientsOf(ha, settings));
    }

    private static Map<Long, RemoteClient> clientsOf(HaSettings ha, Settings settings) {
        Credentials credentials = Credentials.of(settings);
        Map<Long, RemoteClient> clients = new HashMap<>();
        ha.urls().forEach((guid, url) -> {
            try {
                clients.put(guid, new RemoteClient(url, credentials));
            } catch (UsageException e) {
                throw new FabtallyException(
                        "%s in ha.agents is not an address. Write it like https://mgmt1:9315."
                                .formatted(Spelling.quote(url)),
                        e);
            }
        });
        return clients;
    }

    Election election() {
        return member.election();
    }

    boolean isMaster() {
        return member.isCollecting();
    }

    GroupStatus status() {
        return member.status();
    }

    /** A peer that gave up on an answer may ask again while that is still being made. */
    static Mount mount(Optional<Partners> partners) {
        return Mount.at(
                        PATH,
                        (call, reply) -> partners.orElseThrow(() ->
                                        new Refusal(409, "It runs alone. Give it the same ha.agents, and restart it."))
                                .serve(call, reply))
                .takes(Set.of(PARAMETER))
                .acts()
                .needs(Access.CONTROL)
                .streams(2 * HaSettings.MEMBERS_MAX);
    }

    void start(Collector collector) {
        Messengers messengers = Messengers.start(member, ha.election(), collector, this::ask, collector::fail);
        collector.beforeClosing(messengers::close);
    }

    private void serve(Call call, Reply reply) throws IOException {
        Message request;
        try {
            byte[] bytes = Base64.getUrlDecoder()
                    .decode(call.parameters().get(PARAMETER).orElse(""));
            request = Message.readFrom(new ByteArrayInputStream(bytes));
        } catch (IOException | IllegalArgumentException e) {
            throw new UsageException("This route only carries the messages between a master and its standbys.");
        }
        try {
            member.conversation()
                    .answer(request, ha.election().period())
                    .writeTo(reply.body("application/octet-stream"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FabtallyException("It is stopping.", e);
        }
    }

    private Message ask(long peer, Message message) {
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            message.writeTo(bytes);
            Parameters parameters =
                    new Parameters().add(PARAMETER, Base64.getUrlEncoder().encodeToString(bytes.toByteArray()));
            Duration silence = ha.election().lease().plus(SLOW_DISK);
            try (InputStream body = Objects.requireNonNull(clients.get(peer)).open(PATH, parameters, silence)) {
                return Message.readFrom(new BufferedInputStream(body));
            }
        } catch (IOException e) {
            throw new FabtallyException(
                    "The answer of the agent at %s broke off."
                            .formatted(ha.urls().get(peer)),
                    e);
        }
    }
}
