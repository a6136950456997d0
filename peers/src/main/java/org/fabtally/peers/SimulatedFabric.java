package org.fabtally.peers;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A private ibsim, with OpenSM on its first node when asked. Starting one skips the calling test if the programs are
 * missing. Closing it leaves no process and no file.
 */
public final class SimulatedFabric implements AutoCloseable {
    private static final String PROMPT = "sim> ";
    private static final int CONSOLE_LINE_CHARS_MAX = 125;
    private static final Pattern NODE = Pattern.compile("(?m)^(Switch|Ca|Hca|Rt)[ \\t]+(\\d+)");

    private final String socketName = Preload.uniqueSocketName();
    private final Scratch scratch = new Scratch();
    private final Thread cleanUpAtExit = new Thread(this::release, "simulated-fabric-clean-up");
    private final String topology;
    private volatile @Nullable PeerProcess ibsim;
    private volatile @Nullable OpenSm openSm;

    private SimulatedFabric(String topology) {
        this.topology = topology;
    }

    /** @param topology {@code ibnetdiscover} output or an ibsim file, which may be packed as {@code .xz} */
    public static SimulatedFabric start(Path topology) {
        return start(RealFiles.read(topology));
    }

    /** Starts ibsim alone: no port is active, and none has a LID unless the text gives it one. */
    public static SimulatedFabric start(String topologyText) {
        Peers.require("ibsim");
        SimulatedFabric fabric = new SimulatedFabric(topologyText);
        Runtime.getRuntime().addShutdownHook(fabric.cleanUpAtExit);
        return fabric.closedUnless(fabric::startIbsim);
    }

    /** {@link #startOpenSm} for use in a {@code try} header: if it fails, the fabric is closed. */
    public SimulatedFabric withOpenSm(String... configuration) {
        return closedUnless(() -> startOpenSm(configuration));
    }

    /** The value for {@code IBSIM_SOCKNAME}. */
    public String socketName() {
        return socketName;
    }

    /** Where programs run, and where OpenSM writes its dumps. */
    public Path directory() {
        return scratch.path();
    }

    public long ibsimPid() {
        return running(ibsim, "ibsim").pid();
    }

    public OpenSm openSm() {
        return running(openSm, "OpenSM");
    }

    /** Gives ibsim's console one line, waits until it has been carried out, and returns what it printed. */
    public synchronized String console(String line) {
        if (line.length() > CONSOLE_LINE_CHARS_MAX || line.contains("\n")) {
            throw new IllegalArgumentException("ibsim takes one short line at a time, not: " + line);
        }
        PeerProcess simulator = running(ibsim, "ibsim");
        int from = simulator.out().length();
        simulator.send(line);
        return simulator.out().await(PROMPT, from);
    }

    /** A libibumad program attached to this fabric. */
    public ProcessBuilder preloaded(List<String> words) {
        return Preload.command(socketName, directory(), words);
    }

    /** A program that finds this fabric by {@code IBSIM_SOCKNAME} and speaks to ibsim itself. */
    public ProcessBuilder direct(List<String> words) {
        ProcessBuilder command = Peers.command(words).directory(directory().toFile());
        Preload.aim(command.environment(), socketName);
        return command;
    }

    /** Runs a libibumad program such as {@code perfquery}, which must succeed, and returns its output. */
    public String run(String... words) {
        return PeerProcess.run(preloaded(List.of(words))).successfulOut();
    }

    /** Replaces any running OpenSM, and returns once the subnet is up. The lines are added to its configuration. */
    public synchronized OpenSm startOpenSm(String... configuration) {
        stopOpenSm();
        OpenSm started = OpenSm.start(socketName, scratch, List.of(configuration));
        openSm = started;
        return started;
    }

    /** Kills OpenSM, if it runs. The fabric keeps its LIDs and routes. */
    public synchronized void stopOpenSm() {
        OpenSm stopping = openSm;
        if (stopping == null) {
            return;
        }
        killOpenSm();
        // ibsim has ten slots, and would go on giving the dead client the SM's MADs.
        Matcher slot =
                Pattern.compile("Client (\\d+): pid " + stopping.pid() + " ").matcher(console("Attached"));
        if (slot.find()) {
            console("X " + slot.group(1));
        }
    }

    /** Replaces any running ibsim by one on the same socket name, with the first topology, zero counters and no SM. */
    public void startIbsim() {
        startIbsim(topology);
    }

    /** Likewise, with another topology. */
    public synchronized void startIbsim(String topologyText) {
        stopIbsim();
        int nodes = 0;
        int switches = 0;
        int ports = 0;
        for (Matcher node = NODE.matcher(topologyText); node.find(); ) {
            nodes++;
            switches += node.group(1).equals("Switch") ? 1 : 0;
            ports += Integer.parseInt(node.group(2)) + 1;
        }
        String file = scratch.write("topology", topologyText).toString();
        PeerProcess simulator = PeerProcess.start(direct(List.of(
                        "ibsim",
                        "-s",
                        "-N" + (nodes + 16),
                        "-S" + (switches + 16),
                        "-P" + (ports + 256),
                        "-L49152",
                        file))
                .redirectErrorStream(true));
        ibsim = simulator;
        simulator.out().await(PROMPT);
        // The first prompt may come before the sockets exist. The second cannot.
        console("Attached");
    }

    /** Kills ibsim, and OpenSM with it. */
    public void stopIbsim() {
        killOpenSm();
        PeerProcess stopping = ibsim;
        ibsim = null;
        if (stopping != null) {
            stopping.close();
        }
    }

    @Override
    public void close() {
        release();
        Runtime.getRuntime().removeShutdownHook(cleanUpAtExit);
    }

    private void release() {
        stopIbsim();
        scratch.close();
    }

    private void killOpenSm() {
        OpenSm stopping = openSm;
        openSm = null;
        if (stopping != null) {
            stopping.kill();
        }
    }

    private SimulatedFabric closedUnless(Runnable step) {
        try {
            step.run();
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static <T> T running(@Nullable T program, String name) {
        if (program == null) {
            throw new IllegalStateException(name + " is not running");
        }
        return program;
    }
}
