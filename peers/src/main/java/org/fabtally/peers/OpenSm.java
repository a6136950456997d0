package org.fabtally.peers;

import java.util.ArrayList;
import java.util.List;

/** An OpenSM attached to a {@link SimulatedFabric}, with its console on a pipe. */
public final class OpenSm {
    private static final String PROMPT = "OpenSM $ ";

    private final PeerProcess process;

    private OpenSm(PeerProcess process) {
        this.process = process;
    }

    /** Returns once the subnet is up. */
    static OpenSm start(String socketName, Scratch scratch, List<String> configuration) {
        String directory = scratch.path().toString();
        List<String> lines = new ArrayList<>(List.of(
                "log_file stderr",
                "force_log_flush TRUE",
                "console local",
                "dump_files_dir " + directory,
                // OpenSM's default of 500 fills the sockets both ways, which deadlocks it with ibsim.
                "perfmgr_max_outstanding_queries 8"));
        lines.addAll(configuration);
        String file =
                scratch.write("opensm.conf", String.join("\n", lines) + "\n").toString();
        ProcessBuilder command = Preload.command(socketName, scratch.path(), List.of("opensm", "-F", file));
        command.environment().put("OSM_CACHE_DIR", directory);
        command.environment().put("OSM_TMP_DIR", directory);
        PeerProcess process = PeerProcess.start(command);
        try {
            process.err().await("SUBNET UP");
            process.out().await(PROMPT);
            return new OpenSm(process);
        } catch (RuntimeException e) {
            process.close();
            throw e;
        }
    }

    public long pid() {
        return process.pid();
    }

    public Transcript log() {
        return process.err();
    }

    /** Gives the console one line, and returns what it printed before its next prompt. */
    public synchronized String console(String line) {
        int from = process.out().length();
        process.send(line);
        return process.out().await(PROMPT, from);
    }

    /** Has the subnet swept in full, as after a change to its cables, and waits until it is up again. */
    public void resweep() {
        int from = log().length();
        console("resweep heavy");
        log().await("SUBNET UP", from);
    }

    void kill() {
        process.close();
    }
}
