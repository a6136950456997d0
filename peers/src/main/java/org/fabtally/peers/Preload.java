package org.fabtally.peers;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Runs libibumad programs under ibsim's preload library, against anything that serves ibsim's protocol. */
public final class Preload {
    private Preload() {}

    /** A socket name that no other simulator on this machine has. */
    public static String uniqueSocketName() {
        return "fabtally-" + UUID.randomUUID();
    }

    /**
     * The program attaches to the first node, unless {@code SIM_HOST} is added to its environment.
     *
     * @param directory the working directory, in which the library writes its imitation of sysfs
     */
    public static ProcessBuilder command(String socketName, Path directory, List<String> words) {
        ProcessBuilder command = Peers.command(words).directory(directory.toFile());
        Map<String, String> environment = command.environment();
        environment.put(
                "LD_PRELOAD", Peers.requireLibrary("umad2sim/libumad2sim.so").toString());
        aim(environment, socketName);
        return command;
    }

    /** Runs a program to its end in a scratch directory. */
    public static PeerProcess.Result run(String socketName, String... words) {
        try (Scratch scratch = new Scratch()) {
            return PeerProcess.run(command(socketName, scratch.path(), List.of(words)));
        }
    }

    /** Settings inherited from the user's shell must not lead a test to some other simulator. */
    static void aim(Map<String, String> environment, String socketName) {
        List.of("SIM_HOST", "SIM_SET_ISSM", "IBSIM_SERVER_NAME", "IBSIM_SERVER_PORT")
                .forEach(environment::remove);
        environment.put("IBSIM_SOCKNAME", socketName);
    }
}
