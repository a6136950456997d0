package org.fabtally.agent.standby;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.fabtally.agent.collect.Duty;
import org.fabtally.agent.collect.election.Candidacy;
import org.fabtally.agent.collect.election.Election;
import org.fabtally.agent.collect.election.ElectionSettings;
import org.fabtally.agent.collect.election.Role;
import org.fabtally.agent.collect.election.Standing;
import org.fabtally.agent.collect.election.Verdict;
import org.fabtally.agent.collect.request.Clock;
import org.fabtally.model.Event;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Guids;
import org.fabtally.model.history.Recording;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.Store;
import org.fabtally.storage.replica.Feed;
import org.fabtally.storage.replica.Follower;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One agent among master and standbys. It acts on the election's verdict: it collects, or copies the leader's history.
 * It has no threads and no network; {@link Messengers} gives it both, and a simulation gives it neither.
 */
public final class Member implements Standing {
    private static final Logger LOG = LoggerFactory.getLogger(Member.class);
    private static final byte[] NOTHING = {};
    private static final String LACKS_TOTALS =
            "This agent does not take over: its copy lacks the master's totals, and its"
                    + " own would start below them. Bring back an agent that has the whole history. If none is left, run this"
                    + " one once without ha.agents.";

    private final ElectionSettings settings;
    private final Supplier<Agreement> agreement;
    private final Store store;
    private final Feed feed;
    private final Follower follower;
    private final Clock clock;
    private final Election election;
    private final Map<Long, Contact> contacts = new LinkedHashMap<>();

    private volatile Runnable listener = () -> {};
    private volatile boolean collecting;
    private volatile long levelUntilNanos;
    private volatile long levelWith;
    private volatile boolean canRecord;
    private volatile boolean hasTotals;
    private boolean knowsOfSweeps;
    private long diskDueNanos;
    /** Counts the changes to the store's end, so that a parcel is only taken for the tip that asked for it. */
    private long writes;

    private String announced = "";
    private boolean retired;

    /** A message on its way to a peer. */
    public record Errand(long peer, Message message, long writes) {}

    /** @param urls each member's address, by its port GUID */
    public Member(
            ElectionSettings settings,
            Map<Long, String> urls,
            Supplier<Agreement> agreement,
            Store store,
            Duration dropLimit,
            Clock clock) {
        this.settings = settings;
        this.agreement = agreement;
        this.store = store;
        this.clock = clock;
        urls.forEach((guid, url) -> contacts.put(guid, new Contact(guid, url)));
        feed = store.feed();
        follower = store.follower(dropLimit);
        canRecord = store.canRecord();
        hasTotals = follower.canCarryOn();
        diskDueNanos = clock.nanoTime();
        election = new Election(settings, this, clock);
    }

    public Election election() {
        return election;
    }

    /** It is called on the fabric's loop, so it must not wait. */
    void listen(Runnable onVerdict) {
        listener = onVerdict;
    }

    /** Starts or stops collecting, as the verdict has it. */
    public synchronized void act(Duty duty) {
        Verdict verdict = election.verdict();
        boolean wanted = verdict.role() == Role.MASTER && !retired;
        knowsOfSweeps |= verdict.others().stream()
                .anyMatch(other -> other.said() != null && other.said().lastSweepId() > 0);
        checkTotals();
        announce(verdict);
        if (clock.nanoTime() - diskDueNanos >= 0) {
            diskDueNanos = clock.nanoTime() + settings.period().toNanos() / 2;
            canRecord = store.canRecord();
        }
        if (wanted && !collecting) {
            takeOver(verdict, duty);
        } else if (!wanted && collecting) {
            duty.standDown();
            collecting = false;
            election.stir();
        }
    }

    private void takeOver(Verdict verdict, Duty duty) {
        writes++;
        Optional<TimeRange> gap = follower.leapToNewest();
        // Only reading the preview shows whether it is still sound.
        checkTotals();
        if (hasTotals) {
            collecting = true;
            levelWith = 0;
            recordTakeover(verdict, gap);
            duty.takeOver();
        }
    }

    private void checkTotals() {
        boolean has = collecting
                || (follower.canCarryOn() && !(knowsOfSweeps && store.extent().isEmpty()));
        if (has != hasTotals) {
            hasTotals = has;
            election.stir();
        }
    }

    private boolean waitsForTotals(Verdict verdict) {
        return !hasTotals && verdict.role() == Role.STANDBY && verdict.own() != null && verdict.leader() == 0;
    }

    /** Stops collecting and copying for good. It still answers, so that the standbys can fetch the rest. */
    public synchronized void retire(Duty duty) {
        retired = true;
        act(duty);
    }

    private void announce(Verdict verdict) {
        String master = new Report(verdict, this::contact).master();
        String news = switch (verdict.role()) {
            case MASTER -> "This agent is master.";
            case STANDBY -> master.isEmpty() ? "This agent stands by." : "This agent stands by for " + master + ".";
            case INACTIVE -> "This agent is inactive, since its settings differ from the master's.";
            case LEAVING -> announced;
        };
        if (waitsForTotals(verdict)) {
            news = LACKS_TOTALS;
        }
        if (!news.equals(announced)) {
            LOG.atLevel(waitsForTotals(verdict) ? Level.WARN : Level.INFO).log("{}", news);
        }
        announced = news;
    }

    /** Begins the new term. */
    private void recordTakeover(Verdict verdict, Optional<TimeRange> leapt) {
        String lacking = leapt.map(gap ->
                        " It was still catching up, so it has no readings between %s and %s. Its totals include what was counted then."
                                .formatted(Instant.ofEpochMilli(gap.fromMs()), Instant.ofEpochMilli(gap.toMs())))
                .orElse("");
        long guid = Objects.requireNonNull(verdict.own()).guid();
        long timeMs =
                Math.max(clock.wallMs(), store.extent().map(TimeRange::toMs).orElse(0L) + 1);
        Event event = Event.general(
                timeMs,
                Event.Kind.MASTER_CHANGED,
                "The agent at port GUID %s is now master.%s".formatted(Guids.format(guid), lacking));
        if (!lacking.isEmpty()) {
            LOG.warn("{}", event.text());
        }
        store.append(new Recording(List.of(), null, List.of(event), Map.of()), () -> 0);
    }

    /** What to ask a peer next; nothing while this agent's port is not known, or if the peer is this agent. */
    public Optional<Errand> errandTo(long peer) {
        Verdict verdict = election.verdict();
        Candidacy own = verdict.own();
        if (own == null || own.guid() == peer) {
            return Optional.empty();
        }
        if (verdict.leader() == peer) {
            synchronized (this) {
                if (!collecting && !retired) {
                    return Optional.of(new Errand(peer, message(own, peer, follower.tip()), writes));
                }
            }
        }
        return Optional.of(new Errand(peer, message(own, peer, NOTHING), -1));
    }

    private Message message(Candidacy own, long peer, byte[] load) {
        Agreement agreed = agreement.get();
        return new Message(own, contact(peer).mayDifferFrom(agreed) ? agreed.values() : Map.of(), load);
    }

    /** Returns whether the peer should be asked again at once. */
    public boolean onAnswer(Errand errand, Message answer) {
        Contact contact = contact(errand.peer);
        if (answer.from().guid() != errand.peer) {
            contact.note("The agent at %s has the port GUID %s, and ha.agents gives %s. Correct that setting."
                    .formatted(contact.url, Guids.format(answer.from().guid()), Guids.format(errand.peer)));
            return false;
        }
        hear(answer);
        try {
            boolean again = answer.load().length > 0 && copy(errand, answer.load());
            contact.note("");
            return again;
        } catch (FabtallyException e) {
            contact.note("Cannot follow %s. %s".formatted(contact.url, e.getMessage()));
            return false;
        }
    }

    public void onSilence(long peer, String reason) {
        contact(peer).note(reason);
    }

    private synchronized boolean copy(Errand errand, byte[] parcel) {
        if (errand.writes != writes || retired || election.verdict().leader() != errand.peer) {
            return false;
        }
        writes++;
        Follower.Progress progress = follower.take(parcel);
        checkTotals();
        if (progress == Follower.Progress.LEVEL) {
            levelUntilNanos = clock.nanoTime() + settings.lease().toNanos();
            levelWith = errand.peer;
        }
        election.stir();
        return progress != Follower.Progress.STALLED;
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
        if (!contacts.containsKey(peer) || peer == before.guid()) {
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
            contact(peer).holdsEverything = held.everything();
            feed.awaitNews(tip, patience, () -> own().role() != before.role());
            parcel = feed.parcelFor(tip);
        }
        return message(own(), peer, parcel);
    }

    private void hear(Message message) {
        contact(message.from().guid()).compare(message, agreement.get(), settings.strictness());
        election.hear(message.from());
    }

    private Candidacy own() {
        return Objects.requireNonNull(election.verdict().own());
    }

    private Contact contact(long peer) {
        return Objects.requireNonNull(contacts.get(peer));
    }

    /** Whether every live standby has this master's last sweep. */
    boolean isCopied() {
        Verdict verdict = election.verdict();
        return verdict.role() != Role.MASTER
                || verdict.others().stream()
                        .filter(Verdict.Other::isStandby)
                        .allMatch(
                                other -> other.heldSweepId() >= lastSweepId() && contact(other.guid()).holdsEverything);
    }

    /** Has the followers that are kept waiting hear of a new role. */
    void wakeFollowers() {
        feed.wake();
    }

    /** It never waits. */
    public GroupStatus status() {
        Verdict verdict = election.verdict();
        return new Report(verdict, this::contact)
                .status(
                        settings.priority(),
                        isLevel(),
                        lastSweepId(),
                        waitsForTotals(verdict) ? LACKS_TOTALS : "There is no master yet.");
    }

    @Override
    public boolean isCollecting() {
        return collecting;
    }

    @Override
    public boolean canRecord() {
        return canRecord && hasTotals;
    }

    @Override
    public boolean hasTotals() {
        return hasTotals;
    }

    @Override
    public long lastSweepId() {
        return feed.lastSweepId();
    }

    @Override
    public boolean isLevel() {
        return levelWith != 0 && levelWith == election.verdict().leader() && levelUntilNanos - clock.nanoTime() > 0;
    }

    @Override
    public int checksum() {
        return agreement.get().checksum();
    }

    @Override
    public void onVerdict() {
        listener.run();
    }
}
