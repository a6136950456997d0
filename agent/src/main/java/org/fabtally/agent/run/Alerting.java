package org.fabtally.agent.run;

import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.fabtally.agent.alert.AlertMounts;
import org.fabtally.agent.alert.AlertSettings;
import org.fabtally.agent.alert.Alerts;
import org.fabtally.agent.gate.Gate;
import org.fabtally.agent.gate.WarmUp;
import org.fabtally.agent.http.HttpServer;
import org.fabtally.agent.judge.Judge;
import org.fabtally.agent.judge.Judgement;
import org.fabtally.agent.query.CheckSetup;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.reload.LiveSettings;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.analysis.check.Finding;

/** What a running agent does with its own checks: alerts, and the scheduler's gate. */
final class Alerting implements AutoCloseable {
    private final Source source;
    private final Judge judge;
    private final Gate gate;
    private final Alerts alerts;
    private Optional<WarmUp> warmUp = Optional.empty();

    Alerting(Source source) {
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
        var unused = checked(settings);
    }

    private static AlertSettings checked(Settings settings) {
        CheckSetup.thresholds(settings);
        CheckSetup.cables(settings);
        return new AlertSettings(settings);
    }

    /** Before the server listens. */
    void start(HttpServer server, LiveSettings live, BooleanSupplier isMaster) {
        alerts.onlyWhile(isMaster);
        live.follow(next -> {
            AlertSettings chosen = checked(next);
            return () -> alerts.use(chosen);
        });
        server.mount(gate.mount());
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
