package org.fabtally.storage.window;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.fabtally.model.Quality;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.codec.ChunkDecoder;
import org.fabtally.storage.codec.GroupState;
import org.fabtally.storage.codec.QualityColumn;
import org.fabtally.storage.codec.Row;
import org.jspecify.annotations.Nullable;

/** The union of each port's flags over many rows, by port id. */
public final class Flags {
    private Flags() {}

    /**
     * Reads rows up to {@code to}, and adds the flags of those from {@code from} on.
     *
     * @return whether any of them changed what a port supports
     */
    public static boolean collect(
            ChunkDecoder decoder, long[] timesMs, int from, int to, int group, Row row, Map<Integer, Quality> flags) {
        boolean supportChanged = false;
        Quality @Nullable [] counted = null;
        long countedSlots = 0;
        for (int i = 0; i < to; i++) {
            decoder.next(timesMs[i], row);
            if (i < from) {
                continue;
            }
            supportChanged |= decoder.supportChanged();
            Quality[] qualities = decoder.state().qualities();
            countedSlots = qualities == counted ? countedSlots : 0;
            counted = qualities;
            for (long rest = decoder.state().read() & ~countedSlots; rest != 0; rest &= rest - 1) {
                int slot = Long.numberOfTrailingZeros(rest);
                if (!qualities[slot].isClean()) {
                    flags.merge(group * GroupState.PORTS + slot, qualities[slot], Quality::union);
                }
            }
            countedSlots |= decoder.state().read();
        }
        return supportChanged;
    }

    public static byte[] toBytes(Map<Integer, Quality> flags) {
        BitWriter out = new BitWriter();
        int previousId = 0;
        Quality previous = Quality.CLEAN;
        for (Map.Entry<Integer, Quality> entry : new TreeMap<>(flags).entrySet()) {
            boolean differs = !entry.getValue().equals(previous);
            out.varint((long) (entry.getKey() - previousId) << 1 | (differs ? 1 : 0));
            previousId = entry.getKey();
            previous = entry.getValue();
            if (differs) {
                QualityColumn.writeOne(previous, out);
            }
        }
        return out.toBytes();
    }

    public static Map<Integer, Quality> of(byte[] bytes) {
        Map<Integer, Quality> flags = new HashMap<>();
        BitReader in = new BitReader(bytes);
        int portId = 0;
        Quality quality = Quality.CLEAN;
        while (in.hasMore()) {
            long step = in.varint();
            portId += (int) (step >>> 1);
            quality = (step & 1) == 0 ? quality : QualityColumn.readOne(in);
            flags.put(portId, quality);
        }
        return flags;
    }
}
