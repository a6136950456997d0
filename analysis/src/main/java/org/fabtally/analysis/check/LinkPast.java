package org.fabtally.analysis.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.Port;
import org.fabtally.model.PortState;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.jspecify.annotations.Nullable;

/** What the topology's changes tell of each cable and node. */
final class LinkPast {
    enum State {
        ACTIVE,
        INACTIVE,
        DOWN,
        NOT_SEEN;

        boolean isUp() {
            return this == ACTIVE || this == INACTIVE;
        }
    }

    /** A stretch in which a cable's state and rate stayed the same. The last one ends at {@link Period#ONGOING}. */
    record Phase(long fromMs, long toMs, State state, LinkRate rate) {}

    private record Version(long timeMs, Port port) {}

    private final Topology topology;
    private final long firstMs;
    private final @Nullable Version[] firsts;
    private final Map<Integer, List<Version>> later = new HashMap<>();
    private final Map<Long, List<Period>> absences = new HashMap<>();

    LinkPast(Topology topology, List<TopologyChange> changes) {
        this.topology = topology;
        this.firstMs = changes.isEmpty() ? 0 : changes.get(0).timeMs();
        this.firsts = new Version[topology.portCount()];
        for (TopologyChange change : changes) {
            change.nodes().forEach(node -> noteSight(node, change.timeMs()));
            for (Port port : change.ports()) {
                int id = topology.idOf(port.key());
                Version version = new Version(change.timeMs(), port);
                if (id != Topology.NO_PORT && firsts[id] == null) {
                    firsts[id] = version;
                } else if (id != Topology.NO_PORT) {
                    later.computeIfAbsent(id, unused -> new ArrayList<>()).add(version);
                }
            }
        }
    }

    static State stateOf(PortState a, PortState b) {
        if (a.isDown() || b.isDown()) {
            return State.DOWN;
        }
        if (a == PortState.ACTIVE || b == PortState.ACTIVE) {
            return State.ACTIVE;
        }
        return a.isLinkUp() || b.isLinkUp() ? State.INACTIVE : State.NOT_SEEN;
    }

    boolean hasChanged(Cable cable) {
        return later.containsKey(cable.a()) || later.containsKey(cable.b());
    }

    /** What began with the first look at the fabric may be older. */
    Period since(long timeMs) {
        return Period.since(timeMs, timeMs <= firstMs);
    }

    /** When discovery did not reach a node, oldest first. */
    List<Period> absencesOf(long guid) {
        return absences.getOrDefault(guid, List.of());
    }

    /** When anything about the port last changed. */
    long lastChangeMs(int portId) {
        List<Version> versions = versionsOf(portId);
        return versions.isEmpty() ? firstMs : versions.get(versions.size() - 1).timeMs();
    }

    /** From when these two ends were last cabled to each other; never empty. */
    List<Phase> phasesOf(Cable cable) {
        Port lastA = topology.port(cable.a());
        Port lastB = cable.hasFarEnd() ? topology.port(cable.b()) : lastA;
        List<Version> versions = new ArrayList<>(versionsOf(cable.a()));
        if (cable.hasFarEnd()) {
            versions.addAll(versionsOf(cable.b()));
        }
        versions.sort(Comparator.comparingLong(Version::timeMs));
        List<Phase> phases = new ArrayList<>();
        Port a = null;
        Port b = null;
        for (int i = 0; i < versions.size(); i++) {
            Version version = versions.get(i);
            a = version.port().key().equals(lastA.key()) ? version.port() : a;
            b = version.port().key().equals(lastB.key()) ? version.port() : b;
            if (i + 1 < versions.size() && versions.get(i + 1).timeMs() == version.timeMs()) {
                continue;
            }
            if (a != null && b != null && samePeer(a, lastA) && samePeer(b, lastB)) {
                extend(phases, version.timeMs(), a, b);
            } else {
                phases.clear();
            }
        }
        if (phases.isEmpty()) {
            extend(phases, firstMs, lastA, lastB);
        }
        return phases;
    }

    /** The ends may be re-read a sweep apart, and then the slower one has the news or soon will. */
    static LinkRate rateOf(Port a, Port b) {
        if (a.state().isLinkUp() != b.state().isLinkUp()) {
            return a.state().isLinkUp() ? a.rate() : b.rate();
        }
        boolean bIsSlower =
                b.rate().isKnown() && b.rate().bytesPerSecond() < a.rate().bytesPerSecond();
        return bIsSlower || !a.rate().isKnown() ? b.rate() : a.rate();
    }

    private static boolean samePeer(Port then, Port now) {
        return Objects.equals(then.peer(), now.peer());
    }

    private static void extend(List<Phase> phases, long timeMs, Port a, Port b) {
        Phase next = new Phase(timeMs, Period.ONGOING, stateOf(a.state(), b.state()), rateOf(a, b));
        if (!phases.isEmpty()) {
            Phase last = phases.get(phases.size() - 1);
            if (last.state() == next.state() && last.rate().equals(next.rate())) {
                return;
            }
            phases.set(phases.size() - 1, new Phase(last.fromMs(), timeMs, last.state(), last.rate()));
        }
        phases.add(next);
    }

    private List<Version> versionsOf(int portId) {
        List<Version> versions = new ArrayList<>();
        Version first = firsts[portId];
        if (first != null) {
            versions.add(first);
        }
        versions.addAll(later.getOrDefault(portId, List.of()));
        return versions;
    }

    private void noteSight(Node node, long timeMs) {
        List<Period> away = absencesOf(node.guid());
        boolean wasAway = !away.isEmpty() && away.get(away.size() - 1).isOngoing();
        if (node.seen() && wasAway) {
            away.set(away.size() - 1, away.get(away.size() - 1).until(timeMs));
        } else if (!node.seen() && !wasAway) {
            absences.computeIfAbsent(node.guid(), unused -> new ArrayList<>()).add(since(timeMs));
        }
    }
}
