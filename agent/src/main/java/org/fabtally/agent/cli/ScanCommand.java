package org.fabtally.agent.cli;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.check.CableList;
import org.fabtally.agent.check.CheckResult;
import org.fabtally.agent.check.ThresholdFile;
import org.fabtally.agent.export.Destination;
import org.fabtally.agent.export.ExportFormat;
import org.fabtally.agent.metrics.Filter;
import org.fabtally.agent.metrics.Textfile;
import org.fabtally.agent.query.CheckSetup;
import org.fabtally.agent.query.findings.CheckAnswer;
import org.fabtally.agent.run.Scan;
import org.fabtally.agent.select.Selection;
import org.fabtally.agent.select.Selectors;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.check.Check;
import org.fabtally.analysis.check.Report;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "scan",
        description = {
            "Take one look at the fabric: discover it, sweep it twice and print what check would find.",
            "It needs no agent, stores nothing and never clears a counter.",
            "Exit status: 0 fine, 1 warning, 2 critical, 3 unknown."
        },
        exitCodeOnInvalidInput = FindingOptions.UNKNOWN,
        exitCodeOnExecutionException = FindingOptions.UNKNOWN,
        footer = {
            "  fabtally scan",
            "  fabtally scan --ca mlx5_0 --interval 1m",
            "  fabtally scan --thresholds /etc/infiniband-diags/error_thresholds",
            "  fabtally scan --textfile /var/lib/prometheus/node-exporter/infiniband.prom",
            "  fabtally scan --emulate fat-tree:16 --format json"
        })
final class ScanCommand extends Subcommand {
    private static final int SWEEPS_MAX = 20;

    @Mixin
    FabricOptions fabric = new FabricOptions();

    @Option(
            names = "--interval",
            paramLabel = "DURATION",
            order = 20,
            description = "The time between sweeps. A longer one finds rarer errors. Default: 2s.")
    String interval = "2s";

    @Option(names = "--sweeps", paramLabel = "N", order = 21, description = "How many sweeps, up to 20. Default: 2.")
    String sweeps = "2";

    @Option(
            names = "--textfile",
            paramLabel = "FILE",
            order = 22,
            description = "Also write Prometheus metrics, for node_exporter's textfile collector."
                    + " The file is replaced at one stroke, or left as it was.")
    @Nullable
    String textfile;

    @Option(names = "--log-level", paramLabel = "LEVEL", order = 31, description = "Default: error.")
    @Nullable
    String logLevel;

    @Mixin
    SetOptions set = new SetOptions();

    @Mixin
    FindingOptions findings = new FindingOptions();

    @Mixin
    DirectoryOptions directory = new DirectoryOptions();

    @Override
    protected int run(Terminal terminal) throws IOException {
        return findings.asPlugin(terminal, () -> {
            if (textfile == null) {
                return scan(terminal, null);
            }
            // Opened first, so that a file that cannot be written costs the fabric no scan.
            try (Destination metrics = new Destination(textfile, ExportFormat.CSV, terminal.out())) {
                return scan(terminal, metrics);
            }
        });
    }

    private int scan(Terminal terminal, @Nullable Destination metrics) throws IOException {
        if (!sweeps.matches("\\d{1,2}") || Integer.parseInt(sweeps) < 2 || Integer.parseInt(sweeps) > SWEEPS_MAX) {
            throw new UsageException("--sweeps must be from 2 to " + SWEEPS_MAX + ". For more, use 'fabtally run'.");
        }
        Parameters parameters = new Parameters();
        findings.addTo(parameters);
        CheckAnswer form = CheckAnswer.of(parameters, terminal.zone(), terminal.width());
        Settings settings = directory.settings(terminal, flags());
        ThresholdFile thresholds = CheckSetup.thresholds(settings);
        CableList cables = CheckSetup.cables(settings);
        if (metrics != null) {
            Filter.of(settings);
        }
        TerminalAnswer answer = new TerminalAnswer(terminal);
        CheckAnswer.noteIgnored(thresholds, answer);

        Scan scan = Scan.take(settings, Integer.parseInt(sweeps));
        TimeRange range = scan.history().extent().orElseThrow();
        Report report = new Check(scan.history(), CheckSetup.settings(settings, thresholds, List.of(), scan.details()))
                .scan(range);
        Optional<String> doubt = Optional.empty();
        if (!parameters.all("select").isEmpty()) {
            Selection selection =
                    Selectors.over(scan.history(), range, settings::groups).select(parameters.all("select"));
            doubt = selection.doubt();
            report = report.about(selection.ports());
        }
        CheckResult result = form.judge(report, cables, Optional.empty());
        if (metrics != null) {
            new Textfile(
                            scan.lastSweep(),
                            scan.history().topology(),
                            scan.details(),
                            scan.discoveryMs(),
                            report.findings())
                    .writeTo(metrics.stream(), settings, parameters.all("select"));
            metrics.commit();
            if ("-".equals(textfile) || "/dev/stdout".equals(textfile)) {
                return result.verdict().exitStatus();
            }
        }
        form.write(form.judge(report, cables, doubt), answer);
        return answer.status();
    }

    private Map<Setting, String> flags() {
        Map<Setting, String> flags = set.flags();
        fabric.addTo(flags);
        flags.putIfAbsent(Setting.INTERVAL, interval);
        AgentOptions.put(flags, Setting.LOG_LEVEL, logLevel);
        flags.putIfAbsent(Setting.LOG_LEVEL, "error");
        AgentOptions.put(flags, Setting.THRESHOLDS, findings.thresholds);
        AgentOptions.put(flags, Setting.CABLES, findings.cables);
        flags.put(Setting.CLEAR_COUNTERS, "false");
        return flags;
    }
}
