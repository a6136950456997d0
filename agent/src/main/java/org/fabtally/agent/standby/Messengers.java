package org.fabtally.agent.standby;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.fabtally.agent.collect.Duty;
import org.fabtally.agent.collect.election.ElectionSettings;
import org.fabtally.agent.collect.election.Verdict;
import org.fabtally.model.FabtallyException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A {@link Member}'s threads: one that takes collecting up and lays it down, and one for each peer, so that a peer
 * that hangs delays neither a takeover nor the others.
 */
public final class Messengers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Messengers.class);

    /** For each step of leaving: the standbys' last copy, and the farewell. */
    private static final long LEAVING_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    /** Carries a message to a peer. */
    public interface Link {
        Message ask(long peer, Message message) throws IOException;
    }

    private final Member member;
    private final Conversation conversation;
    private final Duty duty;
    private final Link link;
    private final long periodNanos;
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean retired;
    private volatile boolean closed;

    private Messengers(Member member, Duty duty, Link link, Duration period) {
        this.member = member;
        conversation = member.conversation();
        this.duty = duty;
        this.link = link;
        periodNanos = period.toNanos();
    }

    /** @param onFault hears what ended one of the threads, after which the agent must stop */
    public static Messengers start(
            Member member, ElectionSettings settings, Duty duty, Link link, Consumer<Throwable> onFault) {
        Messengers started = new Messengers(member, duty, link, settings.period());
        started.threads.add(new Thread(started::act, "fabtally-role"));
        settings.members()
                .forEach(peer -> started.threads.add(new Thread(() -> started.talkTo(peer), "fabtally-peer")));
        for (Thread thread : started.threads) {
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler((unused, fault) -> onFault.accept(fault));
            thread.start();
        }
        member.listen(started::wake);
        started.wake();
        return started;
    }

    private void wake() {
        threads.forEach(LockSupport::unpark);
    }

    private void act() {
        while (!retired) {
            member.wakeFollowers();
            member.act(duty);
            LockSupport.parkNanos(periodNanos);
        }
    }

    private void talkTo(long peer) {
        boolean last;
        do {
            last = closed;
            Verdict before = member.election().verdict();
            boolean again = conversation.errandTo(peer).map(this::run).orElse(false);
            Verdict after = member.election().verdict();
            // Waiting for a lock or for the network can use up a wake-up.
            if (!again && !closed && before.role() == after.role() && before.leader() == after.leader()) {
                LockSupport.parkNanos(periodNanos);
            }
        } while (!last);
    }

    private boolean run(Conversation.Errand errand) {
        Message answer;
        try {
            answer = link.ask(errand.peer(), errand.message());
        } catch (IOException | FabtallyException e) {
            LOG.debug("A peer did not answer", e);
            if (!retired) {
                conversation.onSilence(errand.peer(), String.valueOf(e.getMessage()));
            }
            return false;
        }
        return conversation.onAnswer(errand, answer);
    }

    /** Hands over in good order: stops collecting, lets the standbys fetch the rest, and deletes the record. */
    @Override
    public void close() {
        retired = true;
        member.retire(duty);
        awaitBriefly(member::isCopied);
        awaitBriefly(member.election().leave()::isDone);
        closed = true;
        member.wakeFollowers();
        wake();
        awaitBriefly(() -> threads.stream().noneMatch(Thread::isAlive));
    }

    private static void awaitBriefly(BooleanSupplier done) {
        long deadlineNanos = System.nanoTime() + LEAVING_NANOS;
        while (!done.getAsBoolean() && deadlineNanos - System.nanoTime() > 0) {
            LockSupport.parkNanos(LOOK_NANOS);
        }
    }
}
