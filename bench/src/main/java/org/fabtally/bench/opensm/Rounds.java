package org.fabtally.bench.opensm;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.bench.store.Scorecard;
import org.fabtally.model.FabtallyException;

/**
 * Interleaved sweeps. fabtally keeps its own cadence, so the others run in its pauses. It is charged with all the CPU
 * that it uses from one sweep to the next.
 */
record Rounds(List<Cost> fabtally, List<Cost> perfMgr, List<Cost> ibqueryerrors, long intervalMs, int portsRead) {
    /** Sweeps that are not counted, while the JVM compiles. */
    private static final int COLD_SWEEPS = 3;

    /** How long before a sweep is due a round begins. */
    private static final long LEAD_MS = 50;

    /** For the waits that show that the simulator is quiet, and for a slow round. */
    private static final double SLACK_SECONDS = 1.5;

    static Rounds run(Rivals rivals, int count) throws IOException, InterruptedException {
        double roundSeconds = 2 * rivals.perfMgrSweep().seconds()
                + 1.5 * rivals.ibqueryerrors().seconds();
        long intervalMs = 1000 * (long) Math.ceil(roundSeconds + SLACK_SECONDS);
        try (SimulatedAgent agent = SimulatedAgent.start(rivals.fabric(), intervalMs)) {
            JsonNode sweeps = agent.ask("sweeps");
            while (sweeps.isEmpty()) {
                sweeps = agent.ask("sweeps");
            }
            long startMs = timeMs(sweeps.get(0));
            long sweepsGone = (System.currentTimeMillis() + 2 * LEAD_MS - startMs) / intervalMs + 1;
            long firstDueMs = startMs + Math.max(COLD_SWEEPS, sweepsGone) * intervalMs;
            return measure(rivals, agent, firstDueMs, intervalMs, count);
        }
    }

    private static Rounds measure(Rivals rivals, SimulatedAgent agent, long firstDueMs, long intervalMs, int count)
            throws IOException, InterruptedException {
        List<Cost> perfMgr = new ArrayList<>();
        List<Cost> ibqueryerrors = new ArrayList<>();
        double[] cpuSeconds = new double[count];
        long[] requests = new long[count];
        sleepUntil(firstDueMs - LEAD_MS);
        for (int round = 0; round < count; round++) {
            double cpuBefore = agent.cpuSeconds();
            long requestsBefore = rivals.meter().requests();
            rivals.meter().awaitQuiet();
            requests[round] = rivals.meter().requests() - requestsBefore;
            perfMgr.add(rivals.perfMgrSweep());
            ibqueryerrors.add(rivals.ibqueryerrors());
            sleepUntil(firstDueMs + (round + 1) * intervalMs - LEAD_MS);
            cpuSeconds[round] = agent.cpuSeconds() - cpuBefore;
        }
        JsonNode sweeps = agent.ask("sweeps");
        List<Cost> fabtally = new ArrayList<>();
        for (int round = 0; round < count; round++) {
            JsonNode sweep = wholeSweepAt(sweeps, firstDueMs + round * intervalMs);
            Cost cost = new Cost(
                    sweep.required("duration_ms").asDouble() / 1000, cpuSeconds[round], (double) requests[round]);
            fabtally.add(cost);
            System.err.println(Scorecard.figure(
                    "Round %d: fabtally %s; PerfMgr %s; ibqueryerrors %s",
                    round + 1, cost, perfMgr.get(round), ibqueryerrors.get(round)));
        }
        return new Rounds(
                fabtally,
                perfMgr,
                ibqueryerrors,
                intervalMs,
                sweeps.get(0).required("ports_read").asInt());
    }

    private static JsonNode wholeSweepAt(JsonNode sweeps, long dueMs) {
        for (JsonNode sweep : sweeps) {
            if (Math.abs(timeMs(sweep) - dueMs) <= LEAD_MS
                    && sweep.required("ports_failed").asInt() == 0) {
                return sweep;
            }
        }
        throw new FabtallyException("fabtally did not read every port at %s. Its sweeps: %s"
                .formatted(Instant.ofEpochMilli(dueMs), sweeps));
    }

    private static long timeMs(JsonNode sweep) {
        return Instant.parse(sweep.required("time").asText()).toEpochMilli();
    }

    private static void sleepUntil(long timeMs) throws InterruptedException {
        long leftMs = timeMs - System.currentTimeMillis();
        if (leftMs < 0) {
            throw new FabtallyException("A round ran into fabtally's next sweep. Try again when the machine is idle.");
        }
        Thread.sleep(leftMs);
    }
}
