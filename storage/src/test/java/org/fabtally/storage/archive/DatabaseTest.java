package org.fabtally.storage.archive;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.FlushOptions;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DatabaseTest {
    @Test
    void aFlushBehindTwoOthersOnASlowDiskWaitsItsTurn(@TempDir Path root) throws Exception {
        byte[] key = {7};
        try (Database database = new Database(root.resolve("history"), true);
                FlushOptions unawaited =
                        new FlushOptions().setWaitForFlush(false).setAllowWriteStall(true)) {
            database.reopen(true);
            database.put(Table.CATALOGUE_A, key, key);
            database.call(rocks -> {
                rocks.pauseBackgroundWork();
                for (int i = 0; i < 2; i++) {
                    database.put(Table.RAW, key, key);
                    rocks.flush(unawaited, List.of(database.handle(Table.RAW)));
                }
                assertThat(rocks.getLongProperty("rocksdb.is-write-stopped")).isOne();
                return true;
            });

            FutureTask<Boolean> flushed = new FutureTask<>(() -> {
                database.flush();
                return true;
            });
            Thread flusher = new Thread(flushed);
            flusher.start();
            while (flusher.isAlive() && flusher.getState() != Thread.State.TIMED_WAITING) {
                Thread.onSpinWait();
            }
            database.call(rocks -> {
                rocks.continueBackgroundWork();
                return true;
            });
            flushed.get();

            database.reopen(false);
            assertThat(database.require(Table.CATALOGUE_A, key)).isEqualTo(key);
        }
    }
}
