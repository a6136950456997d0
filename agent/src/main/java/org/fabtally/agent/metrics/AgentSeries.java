package org.fabtally.agent.metrics;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.collect.request.Count;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.StoreStatus;

/** The agent's own health. */
public final class AgentSeries {
    public static final String VERSION =
            Objects.requireNonNullElse(AgentSeries.class.getPackage().getImplementationVersion(), "unreleased");

    private static final Family STATE = Family.gauge("fabtally_state", "1 for what the agent is doing.", "state");
    private static final Family ROLE =
            Family.gauge("fabtally_role", "1 for the agent's role. One that runs alone is the master.", "role");
    private static final Family LOG_DROPS =
            Family.counter("fabtally_log_lines_dropped", "Log lines dropped because the log was slow.");
    private static final Family CLOCK_AHEAD = Family.gauge(
            "fabtally_clock_ahead_seconds",
            "How far stored time is ahead of this host's clock, after that was set back.");
    private static final Family PAUSED =
            Family.gauge("fabtally_storage_paused", "1 while sweeps are served but not stored, as on a full disk.");
    private static final Family SIZE = Family.gauge("fabtally_storage_size_bytes", "The size of the data directory.");
    private static final Family CAP =
            Family.gauge("fabtally_storage_cap_bytes", "The size above which the oldest readings are dropped.");
    private static final Family FREE =
            Family.gauge("fabtally_storage_free_bytes", "Free space on the data directory's disk.");
    private static final Family JOURNAL_SWEEPS = Family.gauge(
            "fabtally_journal_sweeps", "Sweeps that are only in the journal: up to a window, unless the store lags.");
    private static final Family JOURNAL_SIZE = Family.gauge("fabtally_journal_size_bytes", "The size of the journal.");
    private static final Family OLDEST = Family.gauge(
            "fabtally_storage_oldest_timestamp_seconds", "How far back each tier goes, in Unix time.", "tier");
    private static final Family STARTED =
            Family.gauge("process_start_time_seconds", "When the agent started, in Unix time.");
    private static final Family CPU = Family.counter("process_cpu_seconds", "CPU time that the agent has used.");
    private static final Family RESIDENT = Family.gauge(
            "process_resident_memory_bytes", "The agent's resident memory, with the mapped part of its journal.");

    private AgentSeries() {}

    static void write(Live live, Sink sink) {
        ExporterSeries.writeBuild(sink);
        for (CollectorStatus.State state : CollectorStatus.State.values()) {
            sink.add(
                    STATE,
                    live.collector().state() == state ? 1 : 0,
                    state.name().toLowerCase(Locale.ROOT));
        }
        sink.add(ROLE, live.standby() ? 0 : 1, "master");
        sink.add(ROLE, live.standby() ? 1 : 0, "standby");
        for (Count count : Count.values()) {
            String help = "The count %s of 'fabtally status', since the agent started.".formatted(count.label());
            sink.add(Family.counter("fabtally_" + count.label(), help), (double) live.count(count.label()));
        }
        sink.add(CLOCK_AHEAD, live.collector().clockAheadMs() / 1e3);
        sink.add(LOG_DROPS, (double) live.logLinesDropped());
        live.storage().ifPresent(storage -> writeStorage(storage, sink));
        sink.add(STARTED, live.startedMs() / 1e3);
        ProcessHandle.current().info().totalCpuDuration().ifPresent(time -> sink.add(CPU, time.toMillis() / 1e3));
        writeResident(sink);
    }

    private static void writeStorage(StoreStatus storage, Sink sink) {
        sink.add(PAUSED, storage.paused() ? 1 : 0);
        sink.add(SIZE, (double) storage.sizeBytes());
        sink.add(CAP, (double) storage.diskCapBytes());
        sink.add(FREE, (double) storage.freeBytes());
        sink.add(JOURNAL_SWEEPS, storage.journalSweeps());
        sink.add(JOURNAL_SIZE, (double) storage.journalBytes());
        for (StoreStatus.Reach reach : storage.tiers()) {
            TimeRange range = reach.range();
            if (range != null) {
                sink.add(OLDEST, range.fromMs() / 1e3, reach.tier().label());
            }
        }
    }

    private static void writeResident(Sink sink) {
        try {
            Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(line -> line.startsWith("VmRSS:"))
                    .forEach(line -> sink.add(RESIDENT, 1024 * Double.parseDouble(line.replaceAll("\\D", ""))));
        } catch (IOException withoutProc) {
            // Unknown is not zero, so the series is left out.
        }
    }
}
