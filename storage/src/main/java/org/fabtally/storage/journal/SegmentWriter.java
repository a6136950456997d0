package org.fabtally.storage.journal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongSupplier;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.core.Jvm;
import net.openhft.chronicle.core.io.Closeable;
import net.openhft.chronicle.core.onoes.ExceptionHandler;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import org.agrona.collections.LongArrayList;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Position;
import org.fabtally.storage.window.RecordCodec;
import org.slf4j.LoggerFactory;

/**
 * Appends to a new segment. Each segment is a Chronicle queue of its own that is written once and never reopened, so
 * neither a stale write lock nor a damaged queue can stand in the way of recording. One thread at a time.
 */
public final class SegmentWriter implements AutoCloseable {
    private static final int MAPPING_BYTES = 1 << 20;
    /** Written out beforehand, for the reason that {@link #reserve} gives. */
    private static final int METADATA_BYTES = 64 << 10;
    /** Room for the headers and index tables that Chronicle puts between records. */
    private static final int CHRONICLE_SLACK_BYTES = 80 << 10;

    static {
        // Otherwise Chronicle sets the JVM's properties from a file of this name in the working directory or above it.
        System.setProperty("system.properties", "/dev/null");
        System.setProperty("chronicle.analytics.disable", "true");
        System.setProperty("chronicle.announcer.disable", "true");
        System.setProperty("chronicle.disk.monitor.disable", "true");
        // Releasing a mapping at once gives a deleted file's space back at once.
        System.setProperty("background.releaser", "false");
        ExceptionHandler debug = (logger, message, cause) ->
                LoggerFactory.getLogger(SegmentWriter.class).debug("Chronicle: {}", message, cause);
        Jvm.setExceptionHandlers(debug, debug, null, null);
    }

    private final ChronicleQueue queue;
    private final ExcerptAppender appender;
    private final RandomAccessFile file;
    private final byte[] frame = new byte[Frame.HEADER_BYTES + Frame.PAYLOAD_BYTES_MAX];
    private final LongArrayList blocks = new LongArrayList();
    private final byte[] piece = new byte[64 << 10];
    private final int term;
    private Logged logged;
    private long sequence;
    private long length;
    private long reserved;

    /** Begins the segment after the given position. */
    public SegmentWriter(Path journal, Position after, long startMs, Topology topology) throws IOException {
        long number = after.segment() + 1;
        Path directory = Segment.directoryOf(journal, number);
        term = after.term();
        sequence = after.sequence();
        ChronicleQueue opened = null;
        RandomAccessFile created = null;
        try {
            Disk.deleteTree(directory);
            Files.createDirectories(directory);
            Files.write(directory.resolve(SingleChronicleQueue.QUEUE_METADATA_FILE), new byte[METADATA_BYTES]);
            // A clock that stands still keeps the queue in one file.
            opened = SingleChronicleQueueBuilder.binary(directory)
                    .rollCycle(RollCycles.FAST_DAILY)
                    .timeProvider(() -> 0)
                    .blockSize(MAPPING_BYTES)
                    .build();
            queue = opened;
            appender = queue.createAppender();
            appender.singleThreadedCheckDisabled(true);
            created = new RandomAccessFile(directory.resolve(Segment.FILE_NAME).toFile(), "rw");
            file = created;
            append(Frame.BEGIN, new byte[0], 0, 0);
            logged = Logged.empty(new Segment(journal, number), startMs, after, topology);
        } catch (IOException | RuntimeException | InternalError e) {
            Closeable.closeQuietly(opened, created);
            Disk.deleteTree(directory);
            throw new IOException(Disk.reason(e), e);
        }
    }

    public Logged logged() {
        return logged;
    }

    /** Blocks come in order, and count only once committed. */
    public void appendBlock(BitWriter rows) throws IOException {
        blocks.addLong(append(Frame.BLOCK, rows.array(), 0, rows.size()));
    }

    public Logged commit(Entry entry, LongSupplier durationMicros, Topology after) throws IOException {
        BitWriter out = new BitWriter();
        if (entry.hasDetails()) {
            entry.writeDetails(out);
            for (int done = 0; done < out.size(); done += Frame.PAYLOAD_BYTES_MAX) {
                append(Frame.DETAILS, out.array(), done, Math.min(Frame.PAYLOAD_BYTES_MAX, out.size() - done));
            }
            out.clear();
        }
        SweepInfo sweep = entry.sweep() == null ? null : entry.sweep().withDurationMicros(durationMicros.getAsLong());
        if (sweep != null) {
            RecordCodec.writeSweep(sweep, null, out);
        }
        append(Frame.COMMIT, out.array(), 0, out.size());
        logged = logged.plus(entry.withSweep(sweep), blocks.toLongArray(), term, sequence, length, after);
        blocks.clear();
        return logged;
    }

    private long append(int kind, byte[] payload, int offset, int size) throws IOException {
        int total = Frame.write(frame, kind, term, sequence, payload, offset, size);
        reserve(length + total + CHRONICLE_SLACK_BYTES);
        long at;
        try (DocumentContext document = appender.writingDocument()) {
            Bytes<?> bytes = document.wire().bytes();
            at = bytes.writePosition();
            // The magic goes in last: a record that a kill cut short is then simply absent, and not damage.
            bytes.writeInt(0);
            bytes.write(frame, Integer.BYTES, total - Integer.BYTES);
            bytes.writeOrderedInt(at, Frame.MAGIC);
        } catch (RuntimeException | InternalError e) {
            throw new IOException(Disk.reason(e), e);
        }
        sequence++;
        length = at + total;
        return Frame.place(at, total);
    }

    /**
     * Makes the file system commit space before the mapping is touched. A write to a hole on a full disk would be a
     * SIGBUS, which the JVM reports late or not at all; this way it is an error here.
     */
    private void reserve(long upTo) throws IOException {
        while (reserved < upTo) {
            file.seek(reserved);
            int known = Math.max(0, file.read(piece));
            Arrays.fill(piece, known, piece.length, (byte) 0);
            file.seek(reserved);
            file.write(piece);
            reserved += piece.length;
        }
    }

    /** The segment stays open for reading. */
    @Override
    public void close() {
        Closeable.closeQuietly(appender, queue, file);
    }
}
