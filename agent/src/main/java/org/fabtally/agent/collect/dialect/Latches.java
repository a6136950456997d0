package org.fabtally.agent.collect.dialect;

import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.model.Counter;
import org.fabtally.model.ErrorRecord;
import org.fabtally.model.Event;
import org.fabtally.model.PortKey;

/**
 * What each port holds in its ErrorInfo. A record becomes an event once, and only when the sweep that read it has
 * confirmed who answered. Loop thread only.
 */
final class Latches {
    private static final long TELLING_COUNTERS = Counter.LINK_DOWNED.bit()
            | Counter.bitsOf(Arrays.stream(ErrorRecord.values())
                    .map(ErrorRecord::counter)
                    .toList());

    private final Fabric fabric;
    private final BitSet wanted = new BitSet();
    private final BitSet unansweredOnce = new BitSet();
    private final BitSet latched = new BitSet();
    private final Map<Integer, Map<ErrorRecord, String>> reported = new HashMap<>();
    private final Map<Integer, Map<ErrorRecord, String>> unconfirmed = new TreeMap<>();

    Latches(Fabric fabric) {
        this.fabric = fabric;
    }

    void onChanged(int portId, long counters) {
        if ((counters & TELLING_COUNTERS) != 0) {
            wanted.set(portId);
        }
    }

    boolean isWanted(int portId) {
        return wanted.get(portId);
    }

    /** A set of {@link ErrorRecord#bit()}s. */
    int recordsOf(int portId) {
        return latched.get(portId)
                ? unconfirmed.getOrDefault(portId, reportedOf(portId)).keySet().stream()
                        .mapToInt(ErrorRecord::bit)
                        .sum()
                : 0;
    }

    /** One more try in the next sweep, and then none until there is another error. */
    void onUnanswered(int portId) {
        unansweredOnce.flip(portId);
        wanted.set(portId, unansweredOnce.get(portId));
    }

    /** Returns whether these are not the records that the port was known to hold. */
    boolean offer(int portId, Map<ErrorRecord, String> causes) {
        unansweredOnce.clear(portId);
        unconfirmed.put(portId, causes);
        latched.set(portId, !causes.isEmpty());
        return !causes.equals(reportedOf(portId));
    }

    void onSweepEnded(BitSet rejected) {
        unconfirmed.forEach((portId, causes) -> {
            if (!rejected.get(portId)) {
                wanted.clear(portId);
                report(portId, causes);
            }
            hold(portId, rejected.get(portId) ? reportedOf(portId) : causes);
        });
        unconfirmed.clear();
    }

    /**
     * Given what a port holds just before it would be re-armed, returns the records that may be: those that are events
     * already. Any other is left for the next sweep.
     */
    Set<ErrorRecord> disposable(int portId, Map<ErrorRecord, String> causes) {
        Set<ErrorRecord> same = EnumSet.noneOf(ErrorRecord.class);
        causes.forEach((record, cause) -> {
            if (cause.equals(reportedOf(portId).get(record))) {
                same.add(record);
            }
        });
        if (!causes.equals(reportedOf(portId))) {
            wanted.set(portId);
        }
        return same;
    }

    void onRearmed(int portId, Set<ErrorRecord> records) {
        Map<ErrorRecord, String> left = new HashMap<>(reportedOf(portId));
        left.keySet().removeAll(records);
        hold(portId, left);
    }

    private void report(int portId, Map<ErrorRecord, String> causes) {
        causes.forEach((record, cause) -> {
            if (!cause.equals(reportedOf(portId).get(record))) {
                PortKey port = fabric.plan().topology().port(portId).key();
                fabric.events().report(Event.Kind.ERROR_INFO, port, record.sentence(fabric.labelOf(portId), cause));
            }
        });
    }

    private void hold(int portId, Map<ErrorRecord, String> causes) {
        latched.set(portId, !causes.isEmpty());
        reported.compute(portId, (same, before) -> causes.isEmpty() ? null : causes);
    }

    private Map<ErrorRecord, String> reportedOf(int portId) {
        return reported.getOrDefault(portId, Map.of());
    }
}
