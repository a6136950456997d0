package org.fabtally.agent.collect.discovery;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.fabtally.agent.collect.request.EventSink;
import org.fabtally.model.Event;
import org.fabtally.model.PortKey;
import org.jspecify.annotations.Nullable;

/**
 * What directed-route discovery has yet to look at, apart from its rotation. A port has only so many errands in a
 * sweep, so the fabric's size bounds them.
 */
final class Errands {
    private static final int WATCH_PAUSE_SWEEPS_MAX = 8;

    /** After so many looks a watched port is left to the rotation. */
    private static final int WATCH_LOOKS_MAX = 100;

    /** About what a look at a port and its neighbour costs. */
    private static final int SMPS_PER_PORT = 8;

    /** Where answers keep changing, as a failing node's can, each errand makes another. This ends the chain. */
    private static final int ERRANDS_PER_PORT_AND_SWEEP = 8;

    record Visit(MapPort holder, boolean again) {}

    private static final class Watch {
        int looks;
        long dueSweep;
    }

    private final EventSink events;
    private final ArrayDeque<Visit> visits = new ArrayDeque<>();
    private final Set<MapPort> rechecks = new LinkedHashSet<>();
    private final Map<MapPort, Watch> watched = new LinkedHashMap<>();
    private final Set<PortKey> reported = new HashSet<>();
    private Map<PortKey, Integer> errandsThisSweep = new HashMap<>();
    private long sweep;
    private boolean missedNeighbour;

    Errands(EventSink events) {
        this.events = events;
    }

    /** False during the first discovery, when every port is read anyway. */
    boolean isFollowing() {
        return sweep > 0;
    }

    boolean isEmpty() {
        return visits.isEmpty() && rechecks.isEmpty();
    }

    void visit(MapPort holder, boolean again) {
        if (admits(holder)) {
            visits.add(new Visit(holder, again));
        }
    }

    void recheck(MapPort port) {
        if (!rechecks.contains(port) && admits(port)) {
            rechecks.add(port);
        }
    }

    /** A port that has had its share is watched instead. */
    private boolean admits(MapPort port) {
        if (errandsThisSweep.merge(port.key, 1, Integer::sum) <= ERRANDS_PER_PORT_AND_SWEEP) {
            return true;
        }
        watch(port);
        return false;
    }

    /** Looks at a port again in later sweeps, less and less often: it is down, not yet active, or did not answer. */
    void watch(MapPort port) {
        watched.computeIfAbsent(port, unused -> new Watch());
    }

    /** The port's cable is there and works, so it needs no more watching. */
    void settle(MapPort port) {
        if (!watched.isEmpty()) {
            watched.remove(port);
        }
        if (!reported.isEmpty()) {
            reported.remove(port.key);
        }
    }

    void missedNeighbour() {
        missedNeighbour = true;
    }

    /** Whether some port had a link but no answer from beyond it, since the last call. */
    boolean takeMissedNeighbour() {
        boolean taken = missedNeighbour;
        missedNeighbour = false;
        return taken;
    }

    void reportOnce(Event.Kind kind, PortKey port, String text) {
        if (reported.add(port)) {
            events.report(kind, port, text);
        }
    }

    @Nullable
    Visit nextVisit() {
        return visits.poll();
    }

    @Nullable
    MapPort nextRecheck() {
        Iterator<MapPort> ports = rechecks.iterator();
        if (!ports.hasNext()) {
            return null;
        }
        MapPort port = ports.next();
        ports.remove();
        return port;
    }

    /** Counts a sweep, and turns the watched ports that are due into rechecks, as far as so many SMPs will go. */
    void releaseWatched(int smps) {
        sweep++;
        errandsThisSweep = new HashMap<>();
        int smpsLeft = smps - rechecks.size() * SMPS_PER_PORT;
        Iterator<Map.Entry<MapPort, Watch>> entries = watched.entrySet().iterator();
        while (entries.hasNext() && smpsLeft > 0) {
            Map.Entry<MapPort, Watch> entry = entries.next();
            MapPort port = entry.getKey();
            Watch watch = entry.getValue();
            if (port.node.removed || watch.looks == WATCH_LOOKS_MAX) {
                entries.remove();
            } else if (watch.dueSweep <= sweep) {
                watch.looks++;
                watch.dueSweep = sweep + Math.min(watch.looks, WATCH_PAUSE_SWEEPS_MAX);
                rechecks.add(port);
                smpsLeft -= SMPS_PER_PORT * (port.key.number() == 0 ? port.node.ports.length : 1);
                // A port that holds a LID has no cable to settle it; a look that fails will watch it anew.
                if (port.holdsLid()) {
                    entries.remove();
                }
            }
        }
    }
}
