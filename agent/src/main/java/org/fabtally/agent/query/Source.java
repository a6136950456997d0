package org.fabtally.agent.query;

import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Supplier;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.collect.loop.Controls;
import org.fabtally.agent.collect.tally.HardwareValues;
import org.fabtally.agent.settings.AnalysisSettings;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.standby.GroupStatus;
import org.fabtally.analysis.score.Profile;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.analysis.wait.WaitTicks;
import org.fabtally.model.history.History;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Shelf;
import org.fabtally.storage.Store;
import org.jspecify.annotations.Nullable;

/**
 * What queries are answered from.
 *
 * @param settings the agent's; without one, the command's, read only when asked for
 * @param agent absent when no agent holds the directory
 */
public record Source(
        Path directory,
        Store store,
        InstantSource clock,
        Supplier<Settings> settings,
        @Nullable LiveAgent agent,
        SiteFiles siteFiles) {
    /** An agent reads the site's threshold file at once, so that it has good contents to fall back on. */
    public Source(
            Path directory, Store store, InstantSource clock, Supplier<Settings> settings, @Nullable LiveAgent agent) {
        this(directory, store, clock, settings, agent, new SiteFiles());
        if (agent != null) {
            siteFiles.thresholds(settings.get(), complaint -> {});
        }
    }

    /** The agent that a query runs in. Any thread may ask. */
    public interface LiveAgent {
        long startedMs();

        /** Its address on the network, if it has one. */
        Optional<String> url();

        CollectorStatus collector();

        /** Absent until collecting has begun. */
        default Optional<Controls> controls() {
            return Optional.empty();
        }

        DetailBook details();

        long logLinesDropped();

        /** Empty for an agent that runs alone. */
        default Optional<GroupStatus> groupStatus() {
            return Optional.empty();
        }

        /** Of the newest sweep. */
        Optional<HardwareValues> hardware();
    }

    /** Each node's tick, and the details of suspect ports. */
    public DetailBook details() {
        return agent != null ? agent.details() : DetailBook.readFrom(shelf());
    }

    public WaitTicks waitTicks() {
        return details()
                .waitTicks(settings.get().integer(Setting.WAIT_TICK_BYTES))
                .on(history().topology());
    }

    /** How this fabric's ports are scored, with the site's weights and thresholds. */
    public Profile profile() {
        DetailBook book = details();
        return AnalysisSettings.profile(settings.get(), history().topology().fabric())
                .explainedBy(() -> book);
    }

    /** What the hardware held in the newest sweep. An agent has it at hand, so that asking never holds up recording. */
    public Optional<HardwareValues> hardware() {
        if (agent != null && agent.collector().state() != CollectorStatus.State.STANDBY) {
            return agent.hardware();
        }
        Recorder.Resumption last = store.resumption();
        return Optional.ofNullable(last.lastSweep()).map(sweep -> HardwareValues.of(sweep, last.portNotes()));
    }

    public History history() {
        return store;
    }

    /** Only a route with {@code WRITE} access may change it. */
    public Shelf shelf() {
        return store.shelf();
    }
}
