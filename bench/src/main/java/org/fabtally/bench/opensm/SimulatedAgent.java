package org.fabtally.bench.opensm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.bench.store.Folders;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.SimulatedFabric;

/** The real {@code ./fabtally run --ibsim}, on a new data directory. */
final class SimulatedAgent implements AutoCloseable {
    private final SimulatedFabric fabric;
    private final Path directory;
    private final PeerProcess process;

    private SimulatedAgent(SimulatedFabric fabric, Path directory, long intervalMs) {
        this.fabric = fabric;
        this.directory = directory;
        process = PeerProcess.start(command("run", "--ibsim", "--listen=off", "--interval=" + intervalMs + "ms"));
    }

    /** Returns once discovery is over. */
    static SimulatedAgent start(SimulatedFabric fabric, long intervalMs) throws IOException {
        Path directory = Folders.work().resolve("opensm");
        Folders.delete(directory);
        SimulatedAgent agent = new SimulatedAgent(fabric, directory, intervalMs);
        agent.process.err().await("Collecting started.");
        return agent;
    }

    double cpuSeconds() throws IOException {
        return Meter.cpuSeconds(process.pid());
    }

    JsonNode ask(String query) throws IOException {
        return new ObjectMapper()
                .readTree(PeerProcess.run(command(query, "--format=json")).successfulOut());
    }

    @Override
    public void close() throws IOException {
        try (process) {
            process.terminate().successfulOut();
        }
        Folders.delete(directory);
    }

    private ProcessBuilder command(String... words) {
        List<String> all = new ArrayList<>(List.of(words));
        all.add(0, Folders.checkout().resolve("fabtally").toString());
        all.add("--data=" + directory);
        return fabric.direct(all);
    }
}
