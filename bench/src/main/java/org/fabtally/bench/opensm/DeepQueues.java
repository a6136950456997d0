package org.fabtally.bench.opensm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.bench.store.Folders;
import org.fabtally.model.FabtallyException;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;

/**
 * OpenSM is fastest with many requests in flight, but deadlocks with ibsim unless their sockets can hold them all. A
 * network namespace of its own allows that without changing the machine.
 */
final class DeepQueues {
    private static final String LIMIT_FILE = "/proc/sys/net/unix/max_dgram_qlen";
    private static final int DATAGRAMS = 1024;

    private DeepQueues() {}

    static boolean areInForce() throws IOException {
        return Integer.parseInt(Files.readAllLines(Path.of(LIMIT_FILE)).get(0)) >= DATAGRAMS;
    }

    /** Runs the class in a new JVM that has them, and returns its exit status. */
    static int rerun(Class<?> mainClass, String... arguments) throws IOException, InterruptedException {
        PeerProcess.Result trial = PeerProcess.run(inNamespace(List.of("true")));
        if (trial.exitStatus() != 0) {
            throw new FabtallyException("Cannot make a network namespace (%s). Run as root, or set %s to %d."
                    .formatted(trial.err().strip(), LIMIT_FILE, DATAGRAMS));
        }
        List<String> java = new ArrayList<>(Peers.java(mainClass, arguments));
        java.add(1, "-Dfabtally.checkout=" + Folders.checkout());
        Process child = inNamespace(java).inheritIO().start();
        Runtime.getRuntime().addShutdownHook(new Thread(child::destroy));
        return child.waitFor();
    }

    private static ProcessBuilder inNamespace(List<String> command) {
        List<String> words = new ArrayList<>(List.of("unshare", "--net"));
        if (!System.getProperty("user.name").equals("root")) {
            words.add("--map-root-user");
        }
        words.addAll(List.of("sh", "-ec", "echo %d >%s; exec \"$@\"".formatted(DATAGRAMS, LIMIT_FILE), "sh"));
        words.addAll(command);
        return new ProcessBuilder(words);
    }
}
