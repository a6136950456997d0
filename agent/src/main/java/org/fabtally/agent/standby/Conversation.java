package org.fabtally.agent.standby;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.fabtally.agent.collect.election.Candidacy;
import org.fabtally.agent.collect.election.Election;
import org.fabtally.agent.collect.election.Strictness;
import org.fabtally.agent.collect.election.Verdict;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Guids;
import org.fabtally.storage.replica.Feed;
import org.jspecify.annotations.Nullable;

/** What a {@link Member} asks its peers, how it answers them, and what it makes of their answers. Any thread. */
public final class Conversation {
    private static final byte[] NOTHING = {};

    private final Member member;
    private final Election election;
    private final Feed feed;
    private final Supplier<Agreement> agreement;
    private final Strictness strictness;

    /**
     * A message on its way to a peer.
     *
     * @param end absent unless it asks for a parcel
     */
    record Errand(long peer, Message message, Member.@Nullable End end) {}

    Conversation(Member member, Feed feed, Supplier<Agreement> agreement, Strictness strictness) {
        this.member = member;
        this.election = member.election();
        this.feed = feed;
        this.agreement = agreement;
        this.strictness = strictness;
    }

    /** What to ask a peer next; nothing while this agent's port is not known, or if the peer is this agent. */
    Optional<Errand> errandTo(long peer) {
        Verdict verdict = election.verdict();
        Candidacy own = verdict.own();
        if (own == null || own.guid() == peer) {
            return Optional.empty();
        }
        Member.End end = verdict.leader() == peer ? member.end().orElse(null) : null;
        return Optional.of(new Errand(peer, message(own, peer, end == null ? NOTHING : end.tip()), end));
    }

    private Message message(Candidacy own, long peer, byte[] load) {
        Agreement agreed = agreement.get();
        return new Message(own, member.contact(peer).mayDifferFrom(agreed) ? agreed.values() : Map.of(), load);
    }

    /** Returns whether the peer should be asked again at once. */
    boolean onAnswer(Errand errand, Message answer) {
        Contact contact = member.contact(errand.peer);
        if (answer.from().guid() != errand.peer) {
            contact.note("The agent at %s has the port GUID %s, and ha.agents gives %s. Correct that setting."
                    .formatted(contact.url, Guids.format(answer.from().guid()), Guids.format(errand.peer)));
            return false;
        }
        hear(answer);
        try {
            boolean again = errand.end != null
                    && answer.load().length > 0
                    && member.copy(errand.peer, errand.end, answer.load());
            contact.note("");
            return again;
        } catch (FabtallyException e) {
            contact.note("Cannot follow %s. %s".formatted(contact.url, e.getMessage()));
            return false;
        }
    }

    void onSilence(long peer, String reason) {
        member.contact(peer).note(reason);
    }

    /**
     * Answers a peer, on any thread.
     *
     * @param patience how long a follower that lacks nothing is kept waiting for the next sweep
     */
    public Message answer(Message request, Duration patience) throws InterruptedException {
        long peer = request.from().guid();
        Candidacy before = election.verdict().own();
        if (before == null) {
            throw new FabtallyException("Its port to the fabric is not open yet.");
        }
        if (!member.knows(peer) || peer == before.guid()) {
            throw new FabtallyException(
                    "The port GUID %s is not that of another agent in its ha.agents. Give every agent the same list."
                            .formatted(Guids.format(peer)));
        }
        hear(request);
        byte[] parcel = NOTHING;
        byte[] tip = request.load();
        if (tip.length > 0) {
            Feed.Held held = feed.held(tip);
            election.acknowledge(peer, held.sweepId());
            member.contact(peer).holdsEverything = held.everything();
            feed.awaitNews(tip, patience, () -> own().role() != before.role());
            parcel = feed.parcelFor(tip);
        }
        return message(own(), peer, parcel);
    }

    private void hear(Message message) {
        member.contact(message.from().guid()).compare(message, agreement.get(), strictness);
        election.hear(message.from());
    }

    private Candidacy own() {
        return Objects.requireNonNull(election.verdict().own());
    }
}
