package org.fabtally.storage.journal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.LongArrayList;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.window.Entry;
import org.fabtally.storage.window.Position;
import org.fabtally.storage.window.RecordCodec;
import org.jspecify.annotations.Nullable;

/**
 * Finds the longest unbroken run of commits in a journal, and changes nothing. It goes by the records' own magic,
 * checksums and sequence numbers, and trusts none of the bytes that Chronicle puts between them.
 */
public final class Recovery {
    private final List<Logged> logged = new ArrayList<>();
    private final List<Path> useless = new ArrayList<>();
    private Position end;
    private long lastNumber;
    private long lastMs;
    private long lostUpToMs;
    private Topology topology;
    private @Nullable String damage;

    /** Reads on from where the archive ends. */
    public Recovery(Path journal, Position archived, long archivedMs, Topology archivedTopology) throws IOException {
        end = archived;
        lastNumber = archived.segment();
        lastMs = archivedMs;
        topology = archivedTopology;
        for (Path directory : Disk.list(journal)) {
            String name = directory.getFileName().toString();
            if (!name.matches("\\d{12}")) {
                continue;
            }
            long number = Long.parseLong(name);
            lastNumber = Math.max(lastNumber, number);
            Path file = directory.resolve(Segment.FILE_NAME);
            if (number <= archived.segment() || !Files.exists(file) || !replay(new Segment(journal, number), file)) {
                useless.add(directory);
            }
        }
    }

    private boolean replay(Segment segment, Path file) throws IOException {
        byte[] bytes = contentOf(file);
        Logged log = Logged.empty(segment, lastMs, end, topology);
        long sequence = end.sequence();
        LongArrayList blocks = new LongArrayList();
        BitWriter details = new BitWriter();
        for (int at = nextMagic(bytes, 0); at < bytes.length; ) {
            Frame frame = Frame.read(bytes, at);
            if (frame == null || frame.sequence() != sequence || goesBack(frame, log)) {
                String fault = frame == null
                        ? "a record is cut short or fails its checksum"
                        : frame.sequence() != sequence ? "records are missing" : "a sweep goes back in time";
                damage = damage != null ? damage : fault + " at byte " + at + " of " + file;
                noteLostSweeps(bytes, at);
                break;
            }
            sequence++;
            switch (frame.kind()) {
                case Frame.BLOCK -> blocks.addLong(Frame.place(at, frame.length()));
                case Frame.DETAILS -> details.append(frame.payload(), 0, frame.payload().length);
                case Frame.COMMIT -> {
                    Entry entry = Entry.read(sweepIn(frame), details.toBytes());
                    topology = entry.changes().isEmpty() ? topology : topology.apply(entry.changes());
                    log = log.plus(entry, blocks.toLongArray(), frame.term(), sequence, at + frame.length(), topology);
                    blocks.clear();
                    details.clear();
                }
                default -> {}
            }
            at = nextMagic(bytes, at + frame.length());
        }
        if (log.entries().isEmpty()) {
            segment.close();
            return false;
        }
        logged.add(log.seal());
        end = log.end();
        lastMs = log.lastMs();
        return true;
    }

    private static boolean goesBack(Frame frame, Logged log) {
        SweepInfo sweep = sweepIn(frame);
        return sweep != null && sweep.timeMs() <= log.lastMs();
    }

    private static @Nullable SweepInfo sweepIn(Frame frame) {
        return frame.kind() == Frame.COMMIT && frame.payload().length > 0
                ? RecordCodec.readSweep(null, new BitReader(frame.payload()))
                : null;
    }

    /** A bad sector must not keep the agent from starting. */
    private byte[] contentOf(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            damage = damage != null ? damage : file + " cannot be read: " + Disk.reason(e);
            return new byte[0];
        }
    }

    private void noteLostSweeps(byte[] bytes, int from) {
        for (int at = from; at < bytes.length; at = nextMagic(bytes, at + 1)) {
            Frame frame = Frame.read(bytes, at);
            SweepInfo sweep = frame == null ? null : sweepIn(frame);
            if (sweep != null) {
                lostUpToMs = Math.max(lostUpToMs, sweep.timeMs());
            }
        }
    }

    private static int nextMagic(byte[] bytes, int from) {
        int at = (from + 3) & ~3;
        while (at < bytes.length && !Frame.beginsAt(bytes, at)) {
            at += Integer.BYTES;
        }
        return at;
    }

    /** Sealed, oldest first. */
    public List<Logged> logged() {
        return List.copyOf(logged);
    }

    public Topology topology() {
        return topology;
    }

    /** Where the next segment follows on. */
    public Position end() {
        return new Position(lastNumber, end.term(), end.sequence());
    }

    /** What broke the run, unless it simply ended. */
    public @Nullable String damage() {
        return damage;
    }

    /** The last sweep of which there is a trace beyond the damage; zero if there is none. */
    public long lostUpToMs() {
        return lostUpToMs;
    }

    /** Deletes the segments that are archived already, are empty, or lie beyond damage. */
    public void deleteUseless() throws IOException {
        for (Path directory : useless) {
            Disk.deleteTree(directory);
        }
    }
}
