package org.fabtally.agent.collect.discovery;

import java.util.function.Consumer;
import org.fabtally.agent.collect.discovery.SmpAsker.Route;
import org.fabtally.model.PortKey;
import org.fabtally.transport.mad.NodeInfo;
import org.jspecify.annotations.Nullable;

/** Tells a known node met over a new cable from a second node with the same GUID, by asking at its old place. */
final class TwinCheck {
    enum Verdict {
        SAME_NODE,
        TWIN,
        UNSURE
    }

    private final SmpAsker smps;
    private final Routes routes;
    private final Keyring keyring;

    TwinCheck(SmpAsker smps, Routes routes, Keyring keyring) {
        this.smps = smps;
        this.routes = routes;
        this.keyring = keyring;
    }

    void run(MapNode known, NodeInfo met, MapPort exit, Consumer<Verdict> then) {
        MapPort old = conflictingPort(known, met, exit);
        Route route = old == null ? null : routes.to(old);
        if (old == null || route == null) {
            then.accept(Verdict.SAME_NODE);
            return;
        }
        smps.nodeInfo(route, there -> {
            if (there == null || !known.isSameAs(there)) {
                then.accept(Verdict.SAME_NODE);
            } else if (!known.isSameAs(met)) {
                then.accept(Verdict.TWIN);
            } else if (known.isSwitch() || old == routes.local()) {
                lookBack(route, old, exit, then);
            } else {
                then.accept(there.entryPort() == met.entryPort() ? Verdict.TWIN : Verdict.SAME_NODE);
            }
        });
    }

    /** The known node's port whose record speaks against the new cable, if any does. */
    private static @Nullable MapPort conflictingPort(MapNode known, NodeInfo met, MapPort exit) {
        if (!known.isSameAs(met)) {
            for (MapPort port : known.ports) {
                if (port != null) {
                    return port;
                }
            }
            return null;
        }
        MapPort entry = known.ports[met.entryPort()];
        return entry != null
                        && ((entry.peer != null && entry.peer != exit)
                                || entry.state().isDown())
                ? entry
                : null;
    }

    /** If it is one node, the cable is there from its side too. */
    private void lookBack(Route route, MapPort entry, MapPort exit, Consumer<Verdict> then) {
        smps.portInfo(route, entry.node.info, entry.key.number(), null, info -> {
            Route back = Routes.beyond(route, entry, keyring.of(exit.portGuid));
            if (info == null || back == null) {
                then.accept(Verdict.UNSURE);
            } else if (info.state().isDown()) {
                then.accept(Verdict.TWIN);
            } else {
                smps.nodeInfo(back, far -> {
                    if (far == null) {
                        then.accept(Verdict.UNSURE);
                    } else {
                        boolean leadsBack = new PortKey(far.guid(), far.entryPort()).equals(exit.key);
                        then.accept(leadsBack ? Verdict.SAME_NODE : Verdict.TWIN);
                    }
                });
            }
        });
    }
}
