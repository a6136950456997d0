package org.fabtally.bench.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.peers.PeerProcess;

/** The real {@code ./fabtally}, on one data directory. */
record Fabtally(Path directory) {
    private static final Duration IDLE_CPU = Duration.ofMillis(200);
    private static final int STARTING_SECONDS_MAX = 300;

    /** An agent that collects from the emulator while it is asked. */
    record Agent(PeerProcess process, Loopback http) implements AutoCloseable {
        /** Returns after a second in which it did next to nothing, so that its start is in no timing. */
        private void awaitIdle() throws InterruptedException {
            for (int second = 0; second < STARTING_SECONDS_MAX; second++) {
                Duration before = cpu();
                Thread.sleep(1000);
                if (cpu().minus(before).compareTo(IDLE_CPU) <= 0) {
                    return;
                }
            }
            process.close();
            throw new IllegalStateException(
                    "The agent is still busy %d s after its start.".formatted(STARTING_SECONDS_MAX));
        }

        private Duration cpu() {
            return ProcessHandle.of(process.pid())
                    .flatMap(agent -> agent.info().totalCpuDuration())
                    .orElseThrow();
        }

        @Override
        public void close() {
            try (process) {
                process.terminate().successfulOut();
            }
        }
    }

    /** Returns the standard output of a command that must succeed. */
    String run(String... words) {
        return PeerProcess.run(command(words)).successfulOut();
    }

    /** Returns the standard output of a check, which must have come to a verdict. */
    String verdict(String... words) {
        PeerProcess.Result result = PeerProcess.run(command(words));
        return result.exitStatus() <= 2 ? result.out() : result.successfulOut();
    }

    /** Starts an agent on an emulation of the stored fabric, keeping all of the history however old. */
    Agent startAgent() throws IOException, InterruptedException {
        Path fabric = directory.resolveSibling(directory.getFileName() + ".topo");
        if (!Files.exists(fabric)) {
            Files.writeString(fabric, run("topology", "--format=ibnetdiscover"));
        }
        Loopback http = Loopback.onFreePort();
        PeerProcess process = PeerProcess.start(command(
                "run",
                "--emulate=" + fabric,
                "--listen=" + http.address(),
                "--set=storage.raw_retention=100y",
                "--set=storage.minute_retention=100y",
                "--set=storage.hour_retention=100y"));
        String liveSweeps =
                Loopback.target("/api/v1/sweeps", "from", Instant.now().toString());
        http.awaitListening(process);
        while (http.json(liveSweeps).isEmpty()) {
            Thread.sleep(Loopback.POLL_MS);
        }
        Agent agent = new Agent(process, http);
        agent.awaitIdle();
        return agent;
    }

    private ProcessBuilder command(String... words) {
        List<String> all =
                new ArrayList<>(List.of(Folders.checkout().resolve("fabtally").toString()));
        all.addAll(List.of(words));
        all.add("--data=" + directory);
        return new ProcessBuilder(all);
    }
}
