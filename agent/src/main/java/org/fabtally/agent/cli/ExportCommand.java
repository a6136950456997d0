package org.fabtally.agent.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.export.Destination;
import org.fabtally.agent.export.ExportFormat;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.service.Route;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "export",
        description = {
            "Write readings as CSV, JSON Lines or Parquet, for another program.",
            "A row per port and reading, in time order. The default range is all that is stored.",
            "For a spreadsheet give --step, and --values delta: it holds a million rows, and rounds long totals."
        },
        footer = {
            "  fabtally export -o fabric.csv.gz",
            "  fabtally export --from -7d --step 1h --values delta -o week.parquet",
            "  fabtally export 'cn[001-064]' --from -2h --counter errors --format jsonl",
            "  fabtally export --from 2026-03-01 --to 2026-03-31 --step 1d --values delta -o march.csv"
        })
final class ExportCommand extends QueryCommand {
    @Mixin
    SelectOptions select = new SelectOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            order = 10,
            description = "Write here, whole or not at all, instead of to standard output. A name that ends in .gz"
                    + " is compressed.")
    @Nullable
    String output;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            order = 11,
            description = "csv, jsonl, parquet, json or table. Default: by the name given to -o, else csv.")
    @Nullable
    String format;

    @Option(
            names = "--values",
            paramLabel = "KIND",
            order = 12,
            description = "total (running totals, the default), delta (increases) or rate (increases per second).")
    @Nullable
    String values;

    @Option(
            names = "--step",
            paramLabel = "DURATION",
            order = 13,
            description = "A row per port for each step, such as 5m or 1h. Default: every stored reading.")
    @Nullable
    String step;

    @Option(
            names = "--counter",
            paramLabel = "NAMES",
            completionCandidates = Candidates.Counters.class,
            order = 14,
            description = "Only these counters, with commas; errors stands for all error counters.")
    List<String> counters = new ArrayList<>();

    @Option(
            names = "--vl",
            paramLabel = "LANES",
            order = 15,
            description =
                    "On Omni-Path, add the counters of these virtual lanes, such as 0,15. Default: all that are recorded, or with --counter, off.")
    @Nullable
    String vls;

    @Mixin
    RangeOptions range = new RangeOptions();

    @Override
    protected Route route() {
        return Route.EXPORT;
    }

    @Override
    protected void addTo(Parameters parameters) {
        range.addTo(parameters);
        select.addTo(parameters);
        parameters.add("format", chosenFormat().label()).add("values", values).add("step", step);
        parameters.addAll("counter", counters).add("vl", vls);
    }

    @Override
    protected int run(Terminal terminal) throws IOException {
        Mistakes.refuseFileNames(select.arguments, "[ct]sv|(nd)?jsonl?|parquet|pq|xlsx?|ods|gz", "-o");
        try (Destination destination = new Destination(output, chosenFormat(), terminal.out());
                ProgressBar bar = new ProgressBar(terminal, "Exporting", System::nanoTime)) {
            ask(terminal, new ToDestination(destination, bar));
            destination.commit();
        }
        return 0;
    }

    private ExportFormat chosenFormat() {
        if (format != null) {
            return Request.choice("--format", format, ExportFormat.class);
        }
        return output == null ? ExportFormat.CSV : ExportFormat.forFile(output);
    }

    private record ToDestination(Destination destination, ProgressBar bar) implements Answer {
        @Override
        public OutputStream body(String contentType) {
            return destination.stream();
        }

        @Override
        public void note(String text) {
            bar.say(text);
        }

        @Override
        public void progress(long done, long total) {
            if (!destination.isTerminal()) {
                bar.show(done, total, destination.bytesWritten());
            }
        }
    }
}
