package org.fabtally.agent.priority;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class CourtesyTest {
    private static final int NICEST = 19;
    private static final int NICENESS_FIELD = 16;

    @Test
    void lowersTheCallingThreadAndThoseItStartsButNoOther() {
        int before = niceness();

        int ofGrandchild = onNewThread(() -> {
            Courtesy.QUERY.adopt();
            return onNewThread(CourtesyTest::niceness);
        });

        assertThat(ofGrandchild).isEqualTo(Math.min(NICEST, before + 10));
        assertThat(niceness()).isEqualTo(before);
    }

    private static int onNewThread(Supplier<Integer> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start())
                .join();
    }

    private static int niceness() {
        try {
            String stat = Files.readString(Path.of("/proc/thread-self/stat"));
            return Integer.parseInt(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[NICENESS_FIELD]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
