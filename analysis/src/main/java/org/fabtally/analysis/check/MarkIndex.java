package org.fabtally.analysis.check;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;

/** The marks that had been made by one time, by cable. A mark on either end is a mark on the cable. */
final class MarkIndex {
    private final Topology topology;
    private final long atMs;
    private final Map<PortKey, List<Mark>> byPort = new HashMap<>();

    MarkIndex(Topology topology, List<Mark> marks, long atMs) {
        this.topology = topology;
        this.atMs = atMs;
        for (Mark mark : marks) {
            if (mark.timeMs() <= atMs && !mark.isUndone()) {
                mark.ports()
                        .forEach(port -> byPort.computeIfAbsent(port, unused -> new ArrayList<>(1))
                                .add(mark));
            }
        }
    }

    Optional<Mark> lastRepair(int portId) {
        return on(portId).stream()
                .filter(mark -> mark.type() == Mark.Type.REPAIRED)
                .reduce((one, other) -> other.timeMs() >= one.timeMs() ? other : one);
    }

    /** Zero if it never was. */
    long repairedMs(int portId) {
        return byPort.isEmpty() ? 0 : lastRepair(portId).map(Mark::timeMs).orElse(0L);
    }

    /** What happened during maintenance is not held against the cable once that is over. */
    List<Period> pastMaintenance(int portId) {
        return endedMaintenance(portId).stream().map(MarkIndex::periodOf).toList();
    }

    List<Mark> endedMaintenance(int portId) {
        return on(portId).stream()
                .filter(mark -> mark.type() == Mark.Type.MAINTENANCE && mark.untilMs() <= atMs)
                .toList();
    }

    /** Work may go on around a cable that has been repaired, and drop its link. Its errors tell of the repair. */
    boolean excusesErrors(Mark maintenance, int portId) {
        return maintenance.timeMs() > repairedMs(portId);
    }

    static Period periodOf(Mark mark) {
        return new Period(mark.timeMs(), false, mark.untilMs());
    }

    /** A finding on many cables is silent only if each of them is marked. */
    Optional<Mark> silencing(Finding finding) {
        Collection<PortKey> ports = finding.ends().stream()
                .map(End::key)
                .filter(key -> key.number() != 0)
                .toList();
        Optional<Mark> found = Optional.empty();
        for (PortKey port : ports.isEmpty() ? finding.concerns() : ports) {
            int id = topology.idOf(port);
            if (id == Topology.NO_PORT || (ports.isEmpty() && topology.peerIdOf(id) == Topology.NO_PORT)) {
                continue;
            }
            found = on(id).stream()
                    .filter(mark -> silences(mark, finding.kind(), id))
                    .findFirst();
            if (found.isEmpty()) {
                break;
            }
        }
        return found;
    }

    /** A bad cable that has been taken out of use on purpose no longer harms anyone. */
    private boolean silences(Mark mark, Kind kind, int portId) {
        int peerId = topology.peerIdOf(portId);
        boolean isDown = topology.port(portId).state().isDown()
                || (peerId != Topology.NO_PORT && topology.port(peerId).state().isDown());
        return mark.holdsAt(atMs)
                && (mark.type() == Mark.Type.MAINTENANCE
                        || (mark.type() == Mark.Type.DOWN
                                && (isDown || kind == Kind.DOWN || kind == Kind.UNREACHABLE)));
    }

    private List<Mark> on(int portId) {
        List<Mark> marks =
                new ArrayList<>(byPort.getOrDefault(topology.port(portId).key(), List.of()));
        int peerId = topology.peerIdOf(portId);
        if (peerId != Topology.NO_PORT) {
            marks.addAll(byPort.getOrDefault(topology.port(peerId).key(), List.of()));
        }
        return marks;
    }
}
