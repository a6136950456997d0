package org.fabtally.agent.alert;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.fabtally.agent.api.TokenFile;
import org.fabtally.agent.client.Credentials;
import org.fabtally.agent.http.Poster;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.check.Kind;
import org.fabtally.analysis.check.Severity;
import org.fabtally.model.FabtallyException;

/** The table {@code [alerts]}, checked, with the files that it names read. */
public final class AlertSettings {
    private static final Duration TIME_FOR_A_POST = Duration.ofSeconds(10);

    private final Settings settings;
    private final Poster poster;
    private final Set<Kind> kinds;
    private final List<Receiver> receivers = new ArrayList<>();

    /** Throws if they cannot work. Contacts nobody. */
    public AlertSettings(Settings settings) {
        this.settings = settings;
        this.kinds = kindsIn(settings.text(Setting.ALERTS_KINDS));
        this.poster = new Poster(
                TIME_FOR_A_POST, settings.path(Setting.ALERTS_TLS_CA).map(Credentials::trusting), "alerts.tls_ca");
        Optional<String> token = settings.path(Setting.ALERTS_TOKEN_FILE)
                .map(file -> TokenFile.read(file).get(0));
        receivers.add(new LogReceiver());
        addresses(Setting.ALERTS_WEBHOOK, token).forEach(to -> receivers.add(new Webhook(to)));
        addresses(Setting.ALERTS_ALERTMANAGER, Optional.empty()).forEach(to -> receivers.add(new Alertmanager(to)));
        addresses(Setting.ALERTS_SLACK, Optional.empty()).forEach(to -> receivers.add(new Slack(to)));
        settings.path(Setting.ALERTS_PROGRAM).map(Path::toAbsolutePath).ifPresent(program -> {
            if (!Files.isRegularFile(program) || !Files.isExecutable(program)) {
                throw new FabtallyException(
                        "alerts.program cannot be %s, which is no file that this user can run. Name one, without arguments."
                                .formatted(program));
            }
            receivers.add(new Program(program, Program.USUAL_PATIENCE));
        });
    }

    boolean enabled() {
        return settings.isOn(Setting.ALERTS_ENABLED);
    }

    Duration interval() {
        return settings.duration(Setting.ALERTS_INTERVAL);
    }

    Duration clearAfter() {
        return settings.duration(Setting.ALERTS_CLEAR_AFTER);
    }

    Duration spacing() {
        return settings.duration(Setting.ALERTS_SPACING);
    }

    Severity severity() {
        return settings.choice(Setting.ALERTS_SEVERITY, Severity.class);
    }

    Set<Kind> kinds() {
        return kinds;
    }

    String fabric() {
        return settings.isSet(Setting.ALERTS_FABRIC)
                ? settings.text(Setting.ALERTS_FABRIC)
                : settings.site().fabric();
    }

    List<Receiver> receivers() {
        return receivers;
    }

    private List<Address> addresses(Setting setting, Optional<String> token) {
        return Arrays.stream(settings.text(setting).split("(?i), *(?=https?://)", -1))
                .filter(text -> !text.isEmpty())
                .distinct()
                .map(text -> Address.of(setting.key(), text, poster, token))
                .toList();
    }

    private static Set<Kind> kindsIn(String list) {
        if (list.isEmpty()) {
            return EnumSet.allOf(Kind.class);
        }
        Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        try {
            Arrays.stream(list.split(",", -1))
                    .forEach(name -> kinds.add(Request.choice("alerts.kinds", name, Kind.class)));
        } catch (UsageException e) {
            throw new FabtallyException(String.valueOf(e.getMessage()), e);
        }
        return kinds;
    }
}
