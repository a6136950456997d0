package org.fabtally.agent.run;

import java.util.List;
import java.util.Optional;
import org.fabtally.agent.alert.AlertMounts;
import org.fabtally.agent.alert.AlertSettings;
import org.fabtally.agent.alert.Alerts;
import org.fabtally.agent.collect.NodeNames;
import org.fabtally.agent.gate.Gate;
import org.fabtally.agent.gate.WarmUp;
import org.fabtally.agent.http.HttpServer;
import org.fabtally.agent.http.Security;
import org.fabtally.agent.judge.Judge;
import org.fabtally.agent.judge.Judgement;
import org.fabtally.agent.openapi.OpenApi;
import org.fabtally.agent.query.CheckSetup;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.reload.LiveSettings;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.stream.EventStream;
import org.fabtally.analysis.check.Finding;
import org.fabtally.model.FabtallyException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What only a running agent offers: alerts, the scheduler's gate, the event stream, and reloading. */
final class Vigil implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Vigil.class);

    private final Source source;
    private final Judge judge;
    private final Gate gate;
    private final Alerts alerts;
    private Optional<WarmUp> warmUp = Optional.empty();

    Vigil(Source source) {
        this.source = source;
        this.judge = new Judge(source);
        this.gate = new Gate(source, judge);
        this.alerts = new Alerts(
                judge,
                source.shelf(),
                source.clock(),
                new AlertSettings(source.settings().get()));
    }

    /** Throws what a start would for these settings. */
    static void check(Settings settings) {
        Security.of(settings, warning -> {});
        var unused = new AlertSettings(settings);
    }

    /** Before the server listens. */
    void start(HttpServer server, LiveSettings live) {
        boolean speaksTls = live.get().isSet(Setting.TLS_CERTIFICATE);
        live.follow(next -> {
            if (next.isSet(Setting.TLS_CERTIFICATE) != speaksTls) {
                throw new FabtallyException(
                        "Switching TLS on or off changes the agent's address, so it needs a restart.");
            }
            CheckSetup.thresholds(next);
            CheckSetup.cables(next);
            Security security = Security.of(next, LOG::warn);
            AlertSettings alerting = new AlertSettings(next);
            NodeNames names = Configuration.collector(next).names();
            return () -> {
                server.secure(security);
                alerts.use(alerting);
                Optional.ofNullable(source.agent())
                        .flatMap(Source.LiveAgent::controls)
                        .ifPresent(controls -> controls.setNames(names));
            };
        });
        server.mount(gate.mount());
        server.mount(live.mount());
        server.mount(EventStream.mount(source, alerts));
        server.mount(OpenApi.mount(server::mounts));
        AlertMounts.of(alerts).forEach(server::mount);
        alerts.start();
        warmUp = Optional.of(new WarmUp(server, source.history()::topology));
    }

    Alerts alerts() {
        return alerts;
    }

    /** Those of the last periodic check, worst first. Empty while the present cannot be judged. Never blocks. */
    Optional<List<Finding>> findings() {
        return judge.latest()
                .filter(judgement -> source.settings().get().isOn(Setting.ALERTS_ENABLED))
                .flatMap(Judgement::known)
                .map(known -> known.report().findings());
    }

    /** After the server has closed. */
    @Override
    public void close() {
        warmUp.ifPresent(WarmUp::close);
        alerts.close();
        judge.close();
        gate.close();
    }
}
