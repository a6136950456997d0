package org.fabtally.agent.collect.election;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.request.Clock;
import org.fabtally.model.Guids;
import org.fabtally.transport.MadChannel;
import org.fabtally.transport.mad.Mad;
import org.fabtally.transport.mad.ServiceRecord;
import org.jspecify.annotations.Nullable;

/**
 * One agent's part in choosing a master. Every agent applies the same rules to what it knows of the others; a service
 * record is no lock, so for a while two can come to different ends. It never blocks. Loop thread only, but for the
 * methods that say otherwise.
 */
public final class Election {
    private final ElectionSettings settings;
    private final Standing standing;
    private final Clock clock;
    private final long leaseNanos;
    private final int incarnation = ThreadLocalRandom.current().nextInt();
    private final List<Peer> peers = new ArrayList<>();
    private final Registration registration;
    private final CompletableFuture<Boolean> left = new CompletableFuture<>();
    /** By GUID, so that neither can grow beyond the peers. */
    private final Map<Long, Candidacy> heard = new ConcurrentHashMap<>();

    private final Map<Long, Long> held = new ConcurrentHashMap<>();

    private volatile Verdict verdict = Verdict.NONE;
    private volatile Runnable wakeLoop = () -> {};
    private volatile boolean stirred;
    private volatile boolean leaving;
    private @Nullable MadChannel channel;
    private Role role = Role.STANDBY;
    private long guid;
    private int serial;
    private boolean established;
    private boolean elevated;
    private boolean sure;
    private boolean vacant;
    private long vacantSinceNanos;
    private int inactiveChecksum;
    private long lastTurnNanos;
    private long dueNanos;

    public Election(ElectionSettings settings, Standing standing, Clock clock) {
        this.settings = settings;
        this.standing = standing;
        this.clock = clock;
        leaseNanos = settings.lease().toNanos();
        lastTurnNanos = clock.nanoTime();
        dueNanos = lastTurnNanos;
        registration = new Registration(settings, peers, () -> candidacy(true, ++serial), lastTurnNanos);
    }

    /** Any thread. */
    public Verdict verdict() {
        return verdict;
    }

    /** Any thread: what a peer has said over the API. */
    public void hear(Candidacy said) {
        if (settings.members().contains(said.guid())) {
            heard.merge(said.guid(), said, (before, now) -> now.isNewerThan(before) ? now : before);
            stir();
        }
    }

    /** Any thread: a peer holds this agent's sweeps up to one. */
    public void acknowledge(long peerGuid, long sweepId) {
        if (settings.members().contains(peerGuid)) {
            held.put(peerGuid, sweepId);
            stir();
        }
    }

    /** Any thread: something that the {@link Standing} tells has changed. */
    public void stir() {
        stirred = true;
        wakeLoop.run();
    }

    /** Any thread. Completes once the record has been deleted, or that has been tried. */
    public CompletableFuture<Boolean> leave() {
        leaving = true;
        stir();
        return left;
    }

    public void runOn(Runnable wakeItsLoop) {
        wakeLoop = wakeItsLoop;
    }

    /** Whether this agent is the only master, as far as can be known at this instant. */
    public boolean isSure() {
        return sure && registration.isChecked(clock.nanoTime());
    }

    /** Whether a clear could destroy nothing that a takeover would need. */
    public boolean mayClearAfter(long sweepId) {
        long nowNanos = clock.nanoTime();
        for (Peer peer : peers) {
            Candidacy said = peer.alive(nowNanos);
            if (said != null && said.role() == Role.STANDBY && peer.heldSweepId < sweepId) {
                return false;
            }
        }
        return isSure();
    }

    public void onOpened(MadChannel opened) {
        long nowNanos = clock.nanoTime();
        long portGuid = opened.localPort().portGuid();
        if (guid == 0) {
            guid = portGuid;
            settings.members().stream()
                    .filter(member -> member != guid)
                    .forEach(member -> peers.add(new Peer(member, leaseNanos, nowNanos)));
            registration.restart(nowNanos);
        }
        channel = opened;
        registration.abandon(nowNanos);
        stirred = true;
    }

    public void onUnavailable() {
        channel = null;
        stirred = true;
    }

    /** Returns whether the reply was about a service record, and so for nobody else. */
    public boolean takesReply(DirectBuffer buffer, int offset, int length) {
        if (!ServiceRecord.isReply(buffer, offset, length)) {
            return false;
        }
        if (registration.awaits(Mad.tid(buffer, offset))) {
            registration.onReply(buffer, offset, length, clock.nanoTime());
            stirred = true;
        }
        return true;
    }

    public boolean takesFailure(int tid) {
        boolean own = registration.awaits(tid);
        if (own) {
            registration.onSilence();
        }
        return own;
    }

    /**
     * @param freeTid gives one that no request in flight has
     * @return nanoseconds until it needs another turn
     */
    public long work(IntSupplier freeTid) {
        long nowNanos = clock.nanoTime();
        if (!stirred && dueNanos - nowNanos > 0) {
            return dueNanos - nowNanos;
        }
        stirred = false;
        if (nowNanos - lastTurnNanos > leaseNanos / 2) {
            // This process was stopped. That it has heard nothing meanwhile says nothing about the others.
            registration.restart(nowNanos);
            peers.forEach(Peer::loseSight);
            vacant = false;
        }
        lastTurnNanos = nowNanos;
        long waitNanos = leaseNanos / 20;
        if (guid != 0) {
            takeNews(nowNanos);
            decide(nowNanos);
        }
        if (channel != null) {
            waitNanos = Math.min(waitNanos, registration.advance(channel, freeTid.getAsInt(), nowNanos));
        }
        if (leaving && (channel == null || registration.hasLeft())) {
            left.complete(true);
        }
        dueNanos = nowNanos + waitNanos;
        return waitNanos;
    }

    private void takeNews(long nowNanos) {
        for (Peer peer : peers) {
            Candidacy said = heard.remove(peer.guid);
            if (said != null) {
                peer.onHeard(said, nowNanos);
            }
            peer.heldSweepId = held.getOrDefault(peer.guid, 0L);
            if (registration.isAway(nowNanos)) {
                peer.loseSight();
            }
        }
    }

    private void decide(long nowNanos) {
        boolean registered = registration.isRegistered(nowNanos);
        established &= registered;
        Field field = new Field(
                candidacy(registered, serial),
                peers.stream()
                        .flatMap(peer -> Stream.ofNullable(peer.contending(nowNanos, registered)))
                        .toList());
        boolean informed = registration.isAway(nowNanos)
                || (registered && peers.stream().noneMatch(peer -> peer.isUnknown(nowNanos)));
        if (leaving) {
            role = Role.LEAVING;
            registration.leave();
        } else if (role == Role.MASTER) {
            role = field.mustYield() || !standing.hasTotals() ? Role.STANDBY : Role.MASTER;
        } else {
            role = standBy(field, informed, nowNanos);
        }
        String doubt =
                role == Role.MASTER && field.own().role() == Role.MASTER ? doubt(registered, informed, nowNanos) : "";
        established &= role == Role.MASTER;
        elevated &= role == Role.MASTER;
        publish(field, doubt, nowNanos);
    }

    private Role standBy(Field field, boolean informed, long nowNanos) {
        Optional<Candidacy> master = field.master();
        boolean wasVacant = vacant;
        vacant = master.isEmpty() && informed && !standing.isCollecting();
        vacantSinceNanos = wasVacant ? vacantSinceNanos : nowNanos;
        if (master.isPresent()) {
            inactiveChecksum = field.own().checksum();
            return field.fits(master.get()) ? Role.STANDBY : Role.INACTIVE;
        }
        if (role == Role.INACTIVE && inactiveChecksum == field.own().checksum()) {
            return Role.INACTIVE;
        }
        if (vacant
                && channel != null
                && standing.hasTotals()
                && field.mayClaim(nowNanos - vacantSinceNanos < leaseNanos / 2)) {
            vacant = false;
            held.clear();
            return Role.MASTER;
        }
        return Role.STANDBY;
    }

    private String doubt(boolean registered, boolean informed, long nowNanos) {
        if (!registered) {
            return registration.trouble();
        }
        for (Peer peer : peers) {
            Candidacy said = peer.alive(nowNanos);
            if (said != null && said.role() == Role.MASTER) {
                return Guids.format(peer.guid) + " is master too.";
            }
        }
        if (!informed || !registration.isChecked(nowNanos)) {
            return "The other agents' records have yet to be checked.";
        }
        established = true;
        elevated = settings.elevatedPriority() > 0 && settings.elevatedPriority() >= settings.priority();
        return registration.rival();
    }

    private void publish(Field field, String doubt, long nowNanos) {
        Verdict before = verdict;
        Candidacy told = before.own();
        boolean registered = field.own().registered();
        Candidacy own = candidacy(registered, serial);
        if (told == null || !own.equals(told.withSerial(serial))) {
            own = own.withSerial(++serial);
        }
        boolean saysAnother = told == null || told.role() != own.role();
        if (saysAnother) {
            registration.renewNow(nowNanos);
        }
        boolean confirmed = role == Role.MASTER && before.role() == Role.MASTER;
        sure = confirmed && doubt.isEmpty();
        verdict = new Verdict(
                own,
                role,
                role == Role.STANDBY ? field.leader() : 0,
                registered ? "" : registration.trouble(),
                role == Role.MASTER && !confirmed ? "It has only just taken over." : doubt,
                peers.stream()
                        .map(peer -> new Verdict.Other(peer.guid, peer.alive(nowNanos), peer.heldSweepId))
                        .toList());
        if (saysAnother || before.role() != role || before.leader() != verdict.leader()) {
            standing.onVerdict();
        }
    }

    private Candidacy candidacy(boolean registered, int withSerial) {
        return new Candidacy(
                guid,
                Candidacy.PROTOCOL,
                standing.isCollecting() ? Role.MASTER : role,
                elevated ? settings.elevatedPriority() : settings.priority(),
                elevated,
                registered,
                established,
                standing.isLevel(),
                standing.canRecord(),
                settings.strictness(),
                standing.checksum(),
                standing.lastSweepId(),
                incarnation,
                withSerial);
    }
}
