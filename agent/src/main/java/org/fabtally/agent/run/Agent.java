package org.fabtally.agent.run;

import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.fabtally.agent.collect.Collector;
import org.fabtally.agent.collect.election.Election;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.logging.Logging;
import org.fabtally.agent.priority.Courtesy;
import org.fabtally.agent.reload.LiveSettings;
import org.fabtally.agent.select.GroupCheck;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.model.text.UserText;
import org.fabtally.storage.Store;
import org.fabtally.transport.ChannelSource;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.TriedSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agent's life: it opens the store, serves queries, collects, and takes all that down in the reverse order. */
public final class Agent {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final int LARGEST_LOG_CONFIG_BYTES = 1 << 20;

    private final Settings settings;
    private final LiveSettings live;
    private final Way way;
    private final long sweeps;
    private final CompletableFuture<?> stop;

    /**
     * @param sweeps how many to store before ending; zero for no end
     * @param stop ends the agent early when it completes
     */
    public Agent(Settings settings, long sweeps, CompletableFuture<?> stop) {
        this.settings = settings;
        this.live = new LiveSettings(settings);
        this.way = Way.chosenBy(settings);
        this.sweeps = sweeps;
        this.stop = stop;
    }

    /** Throws what a start would for these settings, without touching a fabric, a directory or a log. */
    public static void check(Settings settings) {
        Configuration.collector(settings);
        Configuration.store(settings);
        checkServing(settings);
        if (Way.chosenBy(settings) == Way.EMULATOR) {
            Emulation.of(settings, System::nanoTime);
        }
        settings.path(Setting.LOG_CONFIG)
                .ifPresent(file -> UserText.read(file, "the log configuration", LARGEST_LOG_CONFIG_BYTES));
    }

    private static void checkServing(Settings settings) {
        Publishing.check(settings);
        Listening.check(settings);
        Partners.check(settings);
        GroupCheck.require(settings.groups());
        Alerting.check(settings);
    }

    /** Reads the settings again, and logs what came of that. Any thread. */
    public void reload() {
        live.reloadQuietly();
    }

    /** Collects from the fabric that the settings name, and returns when the agent has ended. */
    public void run() {
        run(() -> way.open(settings), way.provenance(settings), way == Way.LOCAL_PORT, () -> {});
    }

    /** @param whenServing runs on this thread, once queries are answered and collecting has begun */
    public void run(Supplier<ChannelSource> fabric, Runnable whenServing) {
        run(fabric, Provenance.SIMULATION, false, whenServing);
    }

    private void run(
            Supplier<ChannelSource> fabric, Provenance provenance, boolean remembersPort, Runnable whenServing) {
        CollectorSettings collecting = Configuration.collector(settings);
        checkServing(settings);
        Path directory = settings.dataDirectory();
        provenance.requireFits(directory);
        // A start that is bound to fail must not leave an empty history behind.
        boolean isNew = Directories.isAbsentOrEmpty(directory);
        if (isNew) {
            Listening.tryAddress(settings);
        }
        try (Logging logging = startLogging()) {
            Configuration.tellAdoptions(settings, LOG::info, LOG::warn);
            try (ChannelSource source = isNew ? TriedSource.of(fabric.get()) : fabric.get();
                    Store store = StoreOpening.open(directory, Configuration.store(settings), stop);
                    Service service = new Service(live, store, logging::linesDropped)) {
                LOG.info("Recording into {}", directory);
                Courtesy.UPKEEP.imposeOnCompiler();
                service.listen();
                Origin origin = new Origin(directory, store, provenance);
                Election election = service.partners.map(Partners::election).orElse(null);
                try (Collector collector =
                        Collector.start(collecting, source, service.recorder(), store.shelf(), sweeps, election)) {
                    service.partners.ifPresent(partners -> partners.start(collector));
                    service.watch(collector);
                    whenServing.run();
                    superviseUntilTheEnd(collector, service, port -> origin.noteOnceStored(port, remembersPort));
                }
            }
            LOG.info("Stopped");
        } catch (CancellationException e) {
            LOG.warn("Stopped before {} could be opened", directory);
        }
    }

    private void superviseUntilTheEnd(Collector collector, Service service, Consumer<LocalPort> portInUse) {
        CompletableFuture<Object> end = CompletableFuture.anyOf(
                stop, CompletableFuture.runAsync(collector::awaitEnd, Waiting.aside("await-end")));
        LostSweeps lostSweeps = new LostSweeps(LOG::warn);
        boolean ended;
        do {
            ended = Waiting.awaitASecond(end);
            service.checkStorage();
            CollectorStatus status = collector.status();
            lostSweeps.look(status.counts(), System.nanoTime());
            Optional.ofNullable(status.localPort()).ifPresent(portInUse);
        } while (!ended);
    }

    private Logging startLogging() {
        Optional<Path> file = settings.path(Setting.LOG_CONFIG);
        Logging logging = Logging.start(Optional.empty(), file);
        live.follow(next -> {
            boolean fileDecides = file.isPresent() && !next.isSet(Setting.LOG_LEVEL);
            return () -> logging.setLevel(fileDecides ? Optional.empty() : Optional.of(next.text(Setting.LOG_LEVEL)));
        });
        return logging;
    }
}
