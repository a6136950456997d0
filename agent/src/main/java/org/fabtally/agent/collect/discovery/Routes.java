package org.fabtally.agent.collect.discovery;

import java.util.Arrays;
import org.fabtally.agent.collect.discovery.SmpAsker.Route;
import org.fabtally.transport.mad.Smp;
import org.jspecify.annotations.Nullable;

/** Directed routes through the map. They are worked out again, once, after cables that they used are gone. */
final class Routes {
    private final FabricMap map;
    private final Keyring keyring;
    private @Nullable MapPort local;
    private boolean stale;
    private int pass;

    Routes(FabricMap map, Keyring keyring) {
        this.map = map;
        this.keyring = keyring;
    }

    /** The port that SMPs leave by; port 0 when the agent runs on a switch. Null until the local node has answered. */
    @Nullable
    MapPort local() {
        return local;
    }

    void setLocal(MapPort port) {
        stale |= local != null && local != port;
        local = port;
    }

    void invalidate() {
        stale = true;
    }

    /** Takes a cable out of the map. Hosts come and go by the thousand, so their cables cost no search. */
    void cut(MapPort a, MapPort b) {
        map.unlink(a);
        cutEnd(a, b);
        cutEnd(b, a);
    }

    private void cutEnd(MapPort end, MapPort farEnd) {
        if (end.node.isSwitch()) {
            stale |= end.node.via == farEnd;
        } else if (end != local) {
            map.remove(end);
        }
    }

    /** Also drops from the map whatever can no longer be reached. */
    void refresh() {
        if (stale && local != null) {
            stale = false;
            map.reroute(local, ++pass);
        }
    }

    /** Whether an SMP can be sent out of this port. Adapters and routers do not forward. */
    boolean canLeaveBy(MapPort port) {
        return port.key.number() != 0 && (port.node.isSwitch() || port == local);
    }

    /** The port before this one on its route; null at the local end, or when there is no route. */
    @Nullable
    MapPort hopBefore(MapPort port) {
        refresh();
        if (local == null || port.node.removed || port == local) {
            return null;
        }
        if (port.node.isSwitch()) {
            return port.node == local.node ? null : port.node.via;
        }
        return port.peer;
    }

    /** To a switch, or to this very port of an adapter or router. Null when there is none. */
    @Nullable
    Route to(MapPort port) {
        byte[] path = new byte[Smp.HOPS_MAX];
        int start = path.length;
        MapPort reached = port;
        for (MapPort hop = hopBefore(port); hop != null; hop = hopBefore(hop)) {
            if (start == 0) {
                return null;
            }
            path[--start] = (byte) hop.key.number();
            reached = hop;
        }
        boolean startsHere =
                local != null && (reached == local || (reached.node == local.node && reached.node.isSwitch()));
        return startsHere ? new Route(Arrays.copyOfRange(path, start, path.length), keyring.of(port.portGuid)) : null;
    }

    /** One hop further. Null when that is more hops than an SMP can hold. */
    static @Nullable Route beyond(Route route, MapPort exit, long mkey) {
        if (route.path.length == Smp.HOPS_MAX) {
            return null;
        }
        byte[] path = Arrays.copyOf(route.path, route.path.length + 1);
        path[route.path.length] = (byte) exit.key.number();
        return new Route(path, mkey);
    }
}
