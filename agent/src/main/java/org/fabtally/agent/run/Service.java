package org.fabtally.agent.run;

import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.fabtally.agent.collect.Collector;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.collect.loop.Controls;
import org.fabtally.agent.collect.settings.NodeNames;
import org.fabtally.agent.collect.tally.HardwareValues;
import org.fabtally.agent.http.Api;
import org.fabtally.agent.http.HttpServer;
import org.fabtally.agent.openapi.OpenApi;
import org.fabtally.agent.perfmgr.SweepLog;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.reload.LiveSettings;
import org.fabtally.agent.service.Endpoints;
import org.fabtally.agent.settings.AnalysisSettings;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.standby.GroupStatus;
import org.fabtally.agent.stream.EventStream;
import org.fabtally.agent.web.Page;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.analysis.warn.Warner;
import org.fabtally.model.history.Recorder;
import org.fabtally.storage.Store;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running agent as its clients see it: the queries and its health, on its socket and on the network. */
final class Service implements Api, Source.LiveAgent, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Service.class);
    private static final Logger THRESHOLDS = LoggerFactory.getLogger("org.fabtally.thresholds");

    final Optional<Partners> partners;
    private final long startedMs = System.currentTimeMillis();
    private final Source source;
    private final LongSupplier logLinesDropped;
    private final HttpServer server = new HttpServer(this);
    private final Listening listening = new Listening(server);
    private volatile Supplier<CollectorStatus> collector;
    private volatile Supplier<DetailBook> details;
    private volatile Optional<Controls> controls = Optional.empty();
    private final SweepWatch recorder;
    private final Publishing publishing;
    private final LiveSettings live;
    private final Alerting alerting;
    private volatile Warner warner;
    private volatile Optional<String> storageTrouble = Optional.empty();

    Service(LiveSettings live, Store store, LongSupplier logLinesDropped) {
        Settings settings = live.get();
        this.live = live;
        this.source = new Source(settings.dataDirectory(), store, InstantSource.system(), live, this);
        this.alerting = new Alerting(source);
        this.logLinesDropped = logLinesDropped;
        this.publishing = new Publishing(source, alerting);
        this.partners = Partners.of(live, store);
        this.warner = AnalysisSettings.warner(settings, source::details);
        live.follow(next -> {
            Warner newer = AnalysisSettings.warner(next, source::details);
            NodeNames names = Configuration.collector(next).names();
            return () -> {
                warner = newer;
                controls.ifPresent(ofCollector -> ofCollector.setNames(names));
            };
        });
        this.recorder = new SweepWatch(
                store,
                sweep -> warner.examine(sweep, store.topology(), source::waitTicks)
                        .forEach(line -> THRESHOLDS.warn("{}", line)));
        recorder.compareWith(new SweepLog(source.settings(), store::topology));
        AnalysisSettings.freezeLimits(settings, LOG::warn);
        this.details = () -> DetailBook.readFrom(store.shelf());
        long intervalMs = settings.duration(Setting.INTERVAL).toMillis();
        this.collector =
                () -> new CollectorStatus(CollectorStatus.State.WAITING, "starting", null, intervalMs, 0, 0, Map.of());
    }

    /** Mounts every route, and then lets clients in. */
    void listen() {
        listening.secureBy(live);
        publishing.start(server);
        Page.mounts().forEach(server::mount);
        server.mount(Partners.mount(partners));
        server.mount(live.mount());
        server.mount(EventStream.mount(source, alerting.alerts()));
        server.mount(OpenApi.mount(server::mounts));
        alerting.start(server, live, () -> partners.map(Partners::isMaster).orElse(true));
        listening.start(live.get());
    }

    /** The store, watched for threshold warnings and hardware values. */
    Recorder recorder() {
        return recorder;
    }

    void watch(Collector started) {
        details = started::details;
        collector = started::status;
        controls = Optional.of(started.controls());
    }

    @Override
    public Optional<Controls> controls() {
        return controls;
    }

    /** Asking the store can wait for the disk, so it is done here and not when a client asks. */
    void checkStorage() {
        storageTrouble = publishing.measureStorage().trouble();
    }

    @Override
    public Optional<Endpoint> endpoint(String name) {
        return Endpoints.named(name, source);
    }

    @Override
    public Optional<String> trouble() {
        return Health.trouble(collector(), groupStatus(), storageTrouble);
    }

    @Override
    public long startedMs() {
        return startedMs;
    }

    @Override
    public Optional<String> url() {
        return listening.url();
    }

    @Override
    public CollectorStatus collector() {
        return collector.get();
    }

    @Override
    public DetailBook details() {
        return details.get();
    }

    @Override
    public Optional<HardwareValues> hardware() {
        return recorder.hardware();
    }

    @Override
    public Optional<GroupStatus> groupStatus() {
        return partners.map(Partners::status);
    }

    @Override
    public long logLinesDropped() {
        return logLinesDropped.getAsLong();
    }

    @Override
    public void close() {
        server.close();
        publishing.close();
        alerting.close();
        recorder.close();
    }
}
