package org.fabtally.storage.archive;

import org.fabtally.model.SweepInfo;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.window.Position;
import org.fabtally.storage.window.RecordCodec;
import org.jspecify.annotations.Nullable;

/**
 * How far the archive has taken over from the journal.
 *
 * @param ordinals how many events and topology changes it has numbered
 * @param changedSinceSnapshot how many nodes and ports the changes since the last whole topology hold
 * @param defaultCapBytes half the free space when an agent first opened the directory; zero until then
 */
public record Checkpoint(
        Position journal,
        long ordinals,
        long lastChangeMs,
        long changedSinceSnapshot,
        long defaultCapBytes,
        @Nullable SweepInfo lastSweep) {

    public static final Checkpoint START = new Checkpoint(Position.START, 0, Long.MIN_VALUE, 0, 0, null);

    public Checkpoint withDefaultCap(long bytes) {
        return new Checkpoint(journal, ordinals, lastChangeMs, changedSinceSnapshot, bytes, lastSweep);
    }

    public long lastSweepMs() {
        return lastSweep == null ? 0 : lastSweep.timeMs();
    }

    byte[] toBytes() {
        BitWriter out = new BitWriter();
        out.varint(journal.segment());
        out.varint(journal.term());
        out.varint(journal.sequence());
        out.varint(ordinals);
        out.signed(lastChangeMs);
        out.varint(changedSinceSnapshot);
        out.varint(defaultCapBytes);
        if (lastSweep != null) {
            RecordCodec.writeSweep(lastSweep, null, out);
        }
        return out.toBytes();
    }

    static Checkpoint of(byte[] bytes) {
        BitReader in = new BitReader(bytes);
        return new Checkpoint(
                new Position(in.varint(), in.smallVarint(), in.varint()),
                in.varint(),
                in.signed(),
                in.varint(),
                in.varint(),
                in.hasMore() ? RecordCodec.readSweep(null, in) : null);
    }
}
