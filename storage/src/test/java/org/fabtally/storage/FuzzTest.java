package org.fabtally.storage;

import org.fabtally.peers.fuzz.Fuzzer;
import org.fabtally.storage.journal.JournalFuzz;
import org.fabtally.storage.replica.FeedFuzz;
import org.fabtally.storage.replica.StoredValueFuzz;
import org.junit.jupiter.api.Test;

class FuzzTest {
    @Test
    void whatIsStored() throws Exception {
        Fuzzer.run(ChunkFuzz.class, ChunkRoundTripFuzz.class, StoredValueFuzz.class, JournalFuzz.class);
    }

    @Test
    void whatAStandbyIsSent() throws Exception {
        Fuzzer.run(FeedFuzz.class);
    }
}
