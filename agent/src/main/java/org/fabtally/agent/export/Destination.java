package org.fabtally.agent.export;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Locale;
import org.fabtally.agent.text.UsageException;
import org.jspecify.annotations.Nullable;

/** Where an export's bytes end up, on the client's side. Closing it before {@link #commit} leaves no file. */
public final class Destination implements Closeable {
    private static final Path STANDARD_OUTPUT = Path.of("/dev/stdout");

    private final @Nullable WholeFile file;
    private final @Nullable ParallelGzip gzip;
    private final OutputStream out;
    private final boolean isTerminal;
    private long bytes;

    /** @param name null or {@code -} for standard output */
    public Destination(@Nullable String name, ExportFormat format, OutputStream standardOutput) {
        Path path = name == null || name.equals("-") ? STANDARD_OUTPUT : Path.of(name);
        String ending = path.toString().toLowerCase(Locale.ROOT);
        if (ending.matches(".*\\.(xz|zst|bz2|lz4|zip|xlsx?|ods)")) {
            throw new UsageException("Cannot write a file like " + name + ". End its name in .csv, .csv.gz, .jsonl,"
                    + " .jsonl.gz or .parquet, or pipe the export into another program.");
        }
        isTerminal = isTerminal(path);
        if (isTerminal && format == ExportFormat.PARQUET) {
            throw new UsageException("Parquet is binary, and would garble the terminal. Give -o FILE.parquet.");
        }
        file = path.equals(STANDARD_OUTPUT) ? null : WholeFile.open(path);
        OutputStream plain = file == null ? standardOutput : file.stream();
        gzip = ending.endsWith(".gz") ? new ParallelGzip(plain) : null;
        out = gzip != null ? gzip : isTerminal ? new PrintableLines(plain) : plain;
    }

    private static boolean isTerminal(Path path) {
        try {
            String device = path.toRealPath().toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty") || device.equals("/dev/console");
        } catch (IOException absentOrAPipe) {
            return false;
        }
    }

    public boolean isTerminal() {
        return isTerminal;
    }

    /** Before compression. */
    public long bytesWritten() {
        return bytes;
    }

    /** Closing it does nothing. */
    public OutputStream stream() {
        return new BulkOutput() {
            @Override
            public void write(byte[] more, int offset, int length) throws IOException {
                out.write(more, offset, length);
                bytes += length;
            }
        };
    }

    public void commit() throws IOException {
        if (gzip != null) {
            gzip.finish();
        }
        out.flush();
        if (file != null) {
            file.commit();
        }
    }

    @Override
    public void close() {
        if (gzip != null) {
            gzip.close();
        }
        if (file != null) {
            file.close();
        }
    }
}
