package org.fabtally.storage;

import java.util.List;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;
import org.fabtally.storage.codec.ChunkDecoder;
import org.fabtally.storage.codec.DamageException;
import org.fabtally.storage.codec.Row;
import org.fabtally.storage.codec.Step;
import org.fabtally.storage.codec.Wanted;

/** Any bytes as a stored block, as if they had passed RocksDB's checksum: they decode, or they are damage. */
public final class ChunkFuzz implements FuzzTarget {
    private static final int ROWS = 4;
    private static final List<Wanted> WAYS = List.of(
            Wanted.EVERYTHING, Wanted.FLAGS, Wanted.EVERYTHING.ofVl(0), Wanted.TOTALS.ofVl(ChunkRoundTripFuzz.VL));

    /** Shared as a query shares them, so that what damage leaves behind meets the next chunk. */
    private final Row row = new Row();

    private final Step step = new Step();

    @Override
    public void accept(byte[] chunk) {
        for (Wanted wanted : WAYS) {
            decode(chunk, wanted, false);
        }
        decode(chunk, Wanted.EVERYTHING, true);
    }

    private void decode(byte[] chunk, Wanted wanted, boolean storesPeaks) {
        try {
            ChunkDecoder decoder = new ChunkDecoder(chunk, ChunkRoundTripFuzz.timeOf(-1), storesPeaks, wanted, row);
            step.clear();
            for (int index = 0; index < ROWS; index++) {
                step.add(decoder, ChunkRoundTripFuzz.timeOf(index), row);
            }
        } catch (DamageException expected) {
            // The only way to refuse.
        }
    }

    @Override
    public List<byte[]> seeds() {
        return new ChunkRoundTripFuzz()
                .seeds().stream()
                        .map(seed -> ChunkRoundTripFuzz.encode(ChunkRoundTripFuzz.sweeps(new Input(seed))))
                        .toList();
    }

    @Override
    public int shortRuns() {
        return 2000;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.storage.codec");
    }
}
