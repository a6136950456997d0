package org.fabtally.agent.collect.loop;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import org.fabtally.agent.collect.plan.Redirection;
import org.fabtally.agent.collect.plan.Redirections;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.collect.settings.NodeNames;
import org.fabtally.agent.collect.settings.ReadPolicy;

/**
 * What an operator can see and change of a running collector. Any thread may call the public methods. The loop takes a
 * change up between two sweeps, and none outlives the collector.
 */
public final class Controls {
    static final String DISABLED = "Sweeps are disabled until 'fabtally perfmgr enable' or a restart.";

    private final Runnable wakeLoop;
    private final AtomicBoolean sweepWanted = new AtomicBoolean();
    private final Queue<Runnable> betweenSweeps = new ConcurrentLinkedQueue<>();

    /** Requests in flight during a sweep; negative between sweeps. */
    private final AtomicInteger load = new AtomicInteger(-1);

    private volatile Redirections redirections = new Redirections(Map.of());
    private volatile boolean enabled = true;
    private volatile Duration interval;
    private volatile ReadPolicy policy;
    private volatile NodeNames names;
    private volatile Optional<Boolean> removesMissingNodes = Optional.empty();

    public Controls(CollectorSettings settings, Runnable wakeLoop) {
        this.interval = settings.interval();
        this.policy = settings.policy();
        this.names = settings.names();
        this.wakeLoop = wakeLoop;
    }

    /** Each turn as master has its own. */
    public void use(Redirections ofThisTurn) {
        redirections = ofThisTurn;
    }

    public boolean isEnabled() {
        return enabled;
    }

    /** A sweep under way is finished. Enabling begins one at once. */
    public void setEnabled(boolean now) {
        enabled = now;
        wakeLoop.run();
    }

    public Duration interval() {
        return interval;
    }

    /** Also sweeps now: the history is judged stale by the interval that its newest sweep carries. */
    public void setInterval(Duration now) {
        if (now.isNegative() || now.isZero()) {
            throw new IllegalArgumentException("an interval of " + now);
        }
        interval = now;
        sweepNow();
    }

    /** Has a sweep begin as soon as none is under way, unless sweeps are disabled. The cadence goes on from it. */
    public void sweepNow() {
        sweepWanted.set(true);
        wakeLoop.run();
    }

    public boolean isSweeping() {
        return load.get() >= 0;
    }

    /** Those of the sweep under way. */
    public int requestsInFlight() {
        return Math.max(0, load.get());
    }

    public NodeNames names() {
        return names;
    }

    /** The nodes are renamed with the next sweep. */
    public void setNames(NodeNames now) {
        names = now;
    }

    public ReadPolicy policy() {
        return policy;
    }

    public void setAsksCapabilities(boolean asks) {
        policy = new ReadPolicy(
                policy.followsRedirections(), policy.readsAdapters(), asks, policy.vls(), policy.clearPercent());
    }

    /** Whether the console drops the nodes that go missing; empty while the setting decides. */
    public Optional<Boolean> removesMissingNodes() {
        return removesMissingNodes;
    }

    public void setRemovesMissingNodes(boolean removes) {
        removesMissingNodes = Optional.of(removes);
    }

    /** By port id. */
    public Map<Integer, Redirection> redirections() {
        return redirections.snapshot();
    }

    /** Waits for the end of a sweep, which must still confirm the readings that it took at a remembered address. */
    public CompletableFuture<Boolean> forgetRedirections(IntPredicate ofPort) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        betweenSweeps.add(() -> {
            redirections.forgetAll(ofPort);
            done.complete(true);
        });
        wakeLoop.run();
        return done;
    }

    /** On the loop's thread, at the end of each turn. */
    void onTurn(boolean sweeping, int inFlight) {
        load.lazySet(sweeping ? inFlight : -1);
        if (!sweeping) {
            runErrands();
        }
    }

    /** On the loop's thread, between sweeps. Returns whether sweeps are enabled. */
    boolean steer(Cadence cadence, long nowNanos) {
        runErrands();
        // Taken first, so that a sweep wanted for a new interval has that interval.
        boolean wanted = sweepWanted.get() && sweepWanted.getAndSet(false);
        cadence.setInterval(interval.toNanos(), nowNanos);
        if (wanted) {
            cadence.hasten(nowNanos);
        }
        boolean goesOn = enabled;
        if (!goesOn) {
            cadence.restart(nowNanos);
        }
        return goesOn;
    }

    private void runErrands() {
        for (Runnable errand = betweenSweeps.poll(); errand != null; errand = betweenSweeps.poll()) {
            errand.run();
        }
    }
}
