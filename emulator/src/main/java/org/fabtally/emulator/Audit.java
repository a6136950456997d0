package org.fabtally.emulator;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.agrona.collections.Long2LongCounterMap;
import org.fabtally.emulator.mad.Packet;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;

/**
 * How the fabric's guests have behaved, and which faults they met. A request is in flight from its flush until its
 * reply or timeout is polled. The peaks are those of any one channel.
 */
public final class Audit {
    private static final int CLEARS_KEPT = 100_000;

    /** Things that are counted. */
    public enum Incident {
        SMP_SET,
        /** A LID-routed request to 0xFFFF. */
        PERMISSIVE_LID,
        WRONG_M_KEY,
        WRONG_P_KEY,
        /** Nobody at that address, or no way there. */
        UNROUTABLE,
        REDIRECTED,
        BUSY,
        REQUEST_LOST,
        REPLY_LOST,
        REPLY_LATE,
        REPLY_DUPLICATED
    }

    /**
     * A PerfMgt Set that a port carried out.
     *
     * @param nanos since the fabric was made
     * @param counters those that the select bits name, of the ones that the port has
     */
    public record Clear(long nanos, PortKey port, int attribute, int select, int select2, Set<Counter> counters) {}

    private final Long2LongCounterMap requests = new Long2LongCounterMap(0);
    private final long[] incidents = new long[Incident.values().length];
    private final ArrayDeque<Clear> clears = new ArrayDeque<>();
    private int mostInFlight;
    private int mostInFlightPerNode;
    private int mostSmpsInFlight;

    Audit() {}

    /** Every MAD sent, whatever became of it. */
    public long mads() {
        return sum(0, 0);
    }

    /** {@link Request} has the numbers of classes, attributes and methods. */
    public long mads(int managementClass) {
        return sum(key(managementClass, 0, 0), key(0xFF, 0, 0));
    }

    public long mads(int managementClass, int attribute, int method) {
        return requests.get(key(managementClass, attribute, method));
    }

    public long count(Incident incident) {
        return incidents[incident.ordinal()];
    }

    public int mostInFlight() {
        return mostInFlight;
    }

    /** Of all classes together. */
    public int mostInFlightPerNode() {
        return mostInFlightPerNode;
    }

    public int mostSmpsInFlight() {
        return mostSmpsInFlight;
    }

    /** The latest 100,000, oldest first. */
    public List<Clear> clears() {
        return List.copyOf(clears);
    }

    public void reset() {
        requests.clear();
        clears.clear();
        Arrays.fill(incidents, 0);
        mostInFlight = 0;
        mostInFlightPerNode = 0;
        mostSmpsInFlight = 0;
    }

    public void note(Incident incident) {
        incidents[incident.ordinal()]++;
    }

    void noteRequest(Packet mad) {
        requests.incrementAndGet(key(mad.managementClass(), mad.attribute(), mad.method()));
        if (mad.isSmp() && mad.method() == Request.SET) {
            note(Incident.SMP_SET);
        }
    }

    void noteInFlight(int all, int toOneNode, int smps) {
        mostInFlight = Math.max(mostInFlight, all);
        mostInFlightPerNode = Math.max(mostInFlightPerNode, toOneNode);
        mostSmpsInFlight = Math.max(mostSmpsInFlight, smps);
    }

    public void noteClear(Clear clear) {
        if (clears.size() == CLEARS_KEPT) {
            clears.remove();
        }
        clears.add(clear);
    }

    private long sum(long wanted, long mask) {
        long[] sum = {0};
        requests.forEach((key, count) -> sum[0] += (key & mask) == wanted ? count : 0);
        return sum[0];
    }

    private static long key(int managementClass, int attribute, int method) {
        return (long) managementClass << 24 | (long) attribute << 8 | method;
    }
}
