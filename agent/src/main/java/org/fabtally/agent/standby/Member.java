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
import org.fabtally.agent.collect.election.Election;
import org.fabtally.agent.collect.election.ElectionSettings;
import org.fabtally.agent.collect.election.Role;
import org.fabtally.agent.collect.election.Standing;
import org.fabtally.agent.collect.election.Verdict;
import org.fabtally.agent.collect.request.Clock;
import org.fabtally.model.Event;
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

    /** Where the store ended at some moment. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    record End(byte[] tip, long writes) {}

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

    /** It keeps no state of its own. */
    public Conversation conversation() {
        return new Conversation(this, feed, agreement, settings.strictness());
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

    /** Empty while this agent collects, and once it has retired. */
    synchronized Optional<End> end() {
        return collecting || retired ? Optional.empty() : Optional.of(new End(follower.tip(), writes));
    }

    /** Takes a peer's parcel for an end, unless that is outdated. Returns whether to ask for the next at once. */
    synchronized boolean copy(long peer, End asked, byte[] parcel) {
        if (asked.writes != writes || retired || election.verdict().leader() != peer) {
            return false;
        }
        writes++;
        Follower.Progress progress = follower.take(parcel);
        checkTotals();
        if (progress == Follower.Progress.LEVEL) {
            levelUntilNanos = clock.nanoTime() + settings.lease().toNanos();
            levelWith = peer;
        }
        election.stir();
        return progress != Follower.Progress.STALLED;
    }

    boolean knows(long peer) {
        return contacts.containsKey(peer);
    }

    Contact contact(long peer) {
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
