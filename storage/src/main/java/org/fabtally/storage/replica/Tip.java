package org.fabtally.storage.replica;

import java.util.BitSet;
import org.fabtally.model.FabtallyException;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.codec.DamageException;

/**
 * Where a follower's copy ends, and so what it asks for next.
 *
 * @param head the newest term of its lineage
 * @param sequence of its journal's next record; negative if it cannot carry on from there
 * @param entries how many its open segment holds
 * @param lastMs its last sweep, which has the id {@code sweepId}
 * @param agreedHead the lineage with which it shares everything up to {@code agreedMs}
 * @param previewMs the sweep that it has a {@link Preview} of; zero for none
 * @param shelf the digest of its shelf
 * @param listing the digest of the shelf into whose listing {@code wanted} points
 */
record Tip(
        long head,
        long sequence,
        int entries,
        long lastMs,
        long sweepId,
        long agreedHead,
        long agreedMs,
        long previewMs,
        long shelf,
        long listing,
        BitSet wanted) {

    byte[] toBytes() {
        BitWriter out = new BitWriter();
        for (long field :
                new long[] {head, sequence, entries, lastMs, sweepId, agreedHead, agreedMs, previewMs, shelf, listing
                }) {
            out.signed(field);
        }
        out.blob(wanted.toByteArray());
        return out.toBytes();
    }

    static Tip of(byte[] bytes) {
        BitReader in = new BitReader(bytes);
        try {
            return new Tip(
                    in.signed(),
                    in.signed(),
                    (int) in.signed(),
                    in.signed(),
                    in.signed(),
                    in.signed(),
                    in.signed(),
                    in.signed(),
                    in.signed(),
                    in.signed(),
                    BitSet.valueOf(in.blob()));
        } catch (DamageException e) {
            throw new FabtallyException("That is not a place in a history. Only a standby agent asks this.", e);
        }
    }
}
