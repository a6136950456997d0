package org.fabtally.storage.replica;

import java.util.zip.CRC32C;
import org.fabtally.model.FabtallyException;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;

/** What a {@link Feed} sends and a {@link Follower} takes: sections, each after its tag, and then a CRC-32C. */
final class Parcel {
    /** The sender's terms, and the time of its last sweep. */
    static final int LINEAGE = 1;

    static final int STRETCH = 2;
    /** The entries that follow begin a segment. */
    static final int SEGMENT = 3;

    static final int ENTRY = 4;
    static final int SHELF = 5;
    /** With this parcel the follower holds every sweep that the sender had. */
    static final int LEVEL = 6;

    /** The sender's newest state, for a follower that this parcel leaves behind. */
    static final int PREVIEW = 7;

    static final int END = 0;

    private Parcel() {}

    static byte[] seal(BitWriter out) {
        out.varint(END);
        out.int64(checksum(out.array(), out.size()));
        return out.toBytes();
    }

    static BitReader open(byte[] parcel) {
        int length = parcel.length - Long.BYTES;
        BitReader in = new BitReader(parcel);
        if (length > 0) {
            in.moveTo(length);
        }
        if (length <= 0 || in.int64() != checksum(parcel, length)) {
            throw new FabtallyException("What arrived fails its checksum, and is asked for again.");
        }
        in.moveTo(0);
        return in;
    }

    private static long checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return crc.getValue();
    }
}
