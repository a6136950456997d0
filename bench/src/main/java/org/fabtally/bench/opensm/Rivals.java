package org.fabtally.bench.opensm;

import java.io.IOException;
import java.util.List;
import org.fabtally.peers.OpenSm;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.SimulatedFabric;

/** The programs that fabtally is measured against. */
record Rivals(SimulatedFabric fabric, Meter meter) {
    /** PerfMgr's best case: a deep window, no logging, and an SM that does nothing else. */
    private static final String[] OPENSM_SETTINGS = {
        "perfmgr TRUE",
        "perfmgr_sweep_time_s 65535",
        "perfmgr_max_outstanding_queries 128",
        "perfmgr_log_errors FALSE",
        "sweep_interval 0"
    };

    /** PerfMgr's first sweep reads only capabilities, and its second fills its tables. */
    private static final int COLD_SWEEPS = 2;

    static Rivals start(SimulatedFabric fabric) throws IOException, InterruptedException {
        fabric.startOpenSm(OPENSM_SETTINGS);
        Rivals rivals = new Rivals(fabric, new Meter(fabric.ibsimPid()));
        rivals.meter.awaitQuiet();
        for (int i = 0; i < COLD_SWEEPS; i++) {
            rivals.perfMgrSweep();
        }
        return rivals;
    }

    Cost perfMgrSweep() throws IOException, InterruptedException {
        OpenSm openSm = fabric.openSm();
        double cpuBefore = Meter.cpuSeconds(openSm.pid());
        long requestsBefore = meter.requests();
        long startNanos = System.nanoTime();
        openSm.console("perfmgr sweep");
        long endNanos = meter.awaitQuiet();
        return new Cost((endNanos - startNanos) / 1e9, Meter.cpuSeconds(openSm.pid()) - cpuBefore, (double)
                (meter.requests() - requestsBefore));
    }

    /** ibsim cuts the SA's table of paths short, which can crash the look-up of service levels. */
    Cost ibqueryerrors() throws IOException {
        return run("ibqueryerrors", "--counters", "--skip-sl");
    }

    Cost ibnetdiscover(int smpsInFlight) throws IOException {
        return run("ibnetdiscover", "--outstanding_smps", Integer.toString(smpsInFlight));
    }

    private Cost run(String... words) throws IOException {
        ProcessBuilder command = fabric.preloaded(List.of(words)).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        double cpuBefore = Meter.cpuSecondsOfEndedChildren();
        long requestsBefore = meter.requests();
        long startNanos = System.nanoTime();
        PeerProcess.run(command).successfulOut();
        return new Cost((System.nanoTime() - startNanos) / 1e9, Meter.cpuSecondsOfEndedChildren() - cpuBefore, (double)
                (meter.requests() - requestsBefore));
    }
}
