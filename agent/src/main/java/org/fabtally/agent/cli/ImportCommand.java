package org.fabtally.agent.cli;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.fabtally.agent.imports.DateOrder;
import org.fabtally.agent.imports.Import;
import org.fabtally.agent.imports.ImportSettings;
import org.fabtally.agent.imports.ImportSummary;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.output.Units;
import org.fabtally.agent.query.Census;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.text.UserText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = {
            "Load an exported CSV history into an empty directory.",
            "It needs the columns time, guid, port and at least one counter, as running totals in time order."
                    + " 'fabtally run' can carry on from those totals."
        },
        footer = {
            "  fabtally import fabric.csv.gz --data ./replay",
            "  fabtally import sheet.csv --data ./replay --time-zone UTC"
        })
final class ImportCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "CSV, plain or gzipped; - for standard input.")
    String file = "";

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            order = 10,
            description = "The zone of times that name none, such as UTC or Europe/Paris.")
    @Nullable
    String timeZone;

    @Option(
            names = "--date-order",
            paramLabel = "ORDER",
            order = 11,
            description = "dmy or mdy, for dates such as 01/02/2026.")
    @Nullable
    String dateOrder;

    @Mixin
    DirectoryOptions directory = new DirectoryOptions();

    @Override
    protected int run(Terminal terminal) throws IOException {
        ImportSettings unsaid = new ImportSettings(
                zone(terminal), dateOrder == null ? null : Request.choice("--date-order", dateOrder, DateOrder.class));
        Settings settings = directory.settings(terminal);
        Path data = settings.dataDirectory();
        Import.Result result;
        try (ProgressBar bar = new ProgressBar(terminal, "Importing", System::nanoTime);
                InputStream in = open(bar)) {
            result = new Import(data, Configuration.store(settings), unsaid, bar::say)
                    .load(in, isStandardInput() ? "standard input" : file);
        }
        ImportSummary read = result.file();
        Text text = new Text(terminal.out());
        text.line("Imported %s of %s in %s, %s to %s."
                .formatted(
                        Census.counted(read.readings(), "reading", "readings"),
                        Census.counted(read.ports(), "port", "ports"),
                        Census.counted(read.sweeps(), "sweep", "sweeps"),
                        Times.local(read.range().fromMs(), terminal.zone()),
                        Times.localWithZone(read.range().toMs(), terminal.zone())));
        text.line("%s holds %s."
                .formatted(data, Units.scaled((double) result.stored().sizeBytes(), "B")));
        return 0;
    }

    private boolean isStandardInput() {
        return file.equals("-");
    }

    /** A time with no zone may be an export's UTC or the user's own, and only on UTC are those the same. */
    private @Nullable ZoneId zone(Terminal terminal) {
        if (timeZone == null) {
            return terminal.zone().normalized().equals(ZoneOffset.UTC) ? ZoneOffset.UTC : null;
        }
        try {
            return timeZone.equalsIgnoreCase("UTC") ? ZoneOffset.UTC : ZoneId.of(timeZone);
        } catch (DateTimeException e) {
            throw new UsageException("--time-zone cannot be %s. %s"
                    .formatted(
                            Spelling.quote(timeZone),
                            Spelling.advice(
                                    timeZone, ZoneId.getAvailableZoneIds(), "Write it like Europe/Paris or +02:00.")));
        }
    }

    private InputStream open(ProgressBar bar) {
        if (isStandardInput()) {
            return new Metered(System.in, 0, bar);
        }
        Path path = Path.of(file);
        try {
            return new Metered(Files.newInputStream(path), Files.size(path), bar);
        } catch (IOException e) {
            throw UserText.cannotRead(path, "the history", e);
        }
    }

    private static final class Metered extends FilterInputStream {
        private final long sizeBytes;
        private final ProgressBar bar;
        private long readBytes;

        Metered(InputStream in, long sizeBytes, ProgressBar bar) {
            super(in);
            this.sizeBytes = sizeBytes;
            this.bar = bar;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int count = in.read(bytes, offset, length);
            readBytes += Math.max(0, count);
            bar.show(readBytes, sizeBytes, readBytes);
            return count;
        }
    }
}
