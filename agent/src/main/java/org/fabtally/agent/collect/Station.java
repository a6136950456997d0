package org.fabtally.agent.collect;

import java.util.Map;
import java.util.Objects;
import org.fabtally.agent.collect.election.Election;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.collect.loop.Controls;
import org.fabtally.agent.collect.loop.Mandate;
import org.fabtally.agent.collect.loop.Progress;
import org.fabtally.agent.collect.loop.SharedPort;
import org.fabtally.agent.collect.loop.Wakers;
import org.fabtally.agent.collect.plan.Redirections;
import org.fabtally.agent.collect.request.Clock;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Shelf;
import org.fabtally.transport.MadWorker;
import org.jspecify.annotations.Nullable;

/** What outlives a turn as master, with the pipeline of the present turn. It has no threads. */
final class Station {
    /** Just short of wrapping, so that the wrap is crossed in every run rather than once in months. */
    private static final int FIRST_TID = -2;

    final Progress progress = new Progress();
    final Controls controls;
    final CollectorSettings settings;
    final Recorder recorder;
    final Shelf shelf;
    final long sweepsToStore;
    final Clock clock;
    final Wakers wakers;

    /** Absent while this agent stands by. */
    volatile @Nullable Pipeline pipeline;

    private @Nullable SharedPort port;

    Station(
            CollectorSettings settings,
            Recorder recorder,
            Shelf shelf,
            long sweepsToStore,
            Clock clock,
            Wakers wakers) {
        this.settings = settings;
        this.recorder = recorder;
        this.shelf = shelf;
        this.sweepsToStore = sweepsToStore;
        this.clock = clock;
        this.wakers = wakers;
        controls = new Controls(settings, wakers.loop());
    }

    /** Returns what the loop is to drive. Without an election it collects from the start. */
    MadWorker open(@Nullable Election election, boolean logsEvents) {
        if (election == null) {
            return build(logsEvents).worker;
        }
        election.runOn(wakers.loop());
        port = new SharedPort(election, progress, controls);
        return port;
    }

    SharedPort port() {
        return Objects.requireNonNull(port, "there is no election");
    }

    /** It reads the disk, so not on the loop. */
    Pipeline build(boolean logsEvents) {
        Pipeline built = port == null
                ? new Pipeline(this, Mandate.SOLE, FIRST_TID, logsEvents)
                : new Pipeline(this, port, port.firstTid(), logsEvents);
        progress.set(CollectorStatus.State.WAITING, "");
        pipeline = built;
        return built;
    }

    /** Once the loop has let go of the worker, and the later stages have finished. */
    void end(Pipeline ended) {
        ended.details.store();
        if (port != null) {
            pipeline = null;
            controls.use(new Redirections(Map.of()));
            progress.set(CollectorStatus.State.STANDBY, "");
        }
    }

    /** Returns whether there was anything to do. */
    boolean runTally() {
        Pipeline running = pipeline;
        return running != null && running.runTally();
    }

    /** Returns whether there was anything to do. */
    boolean runJournal() {
        Pipeline running = pipeline;
        return running != null && running.runJournal();
    }

    CollectorStatus status() {
        return progress.status(controls.interval().toMillis());
    }

    DetailBook details() {
        Pipeline running = pipeline;
        return running == null ? DetailBook.readFrom(shelf) : running.details.book();
    }
}
