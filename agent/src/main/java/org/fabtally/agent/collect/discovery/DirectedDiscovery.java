package org.fabtally.agent.collect.discovery;

import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.fabtally.agent.collect.request.Dispatcher;
import org.fabtally.agent.collect.request.EventSink;
import org.fabtally.agent.collect.request.Request.Lane;
import org.fabtally.agent.collect.settings.ManagementKeys;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.mad.NodeInfo;
import org.fabtally.transport.mad.Wire;

/**
 * Discovery by directed route, which needs no subnet manager. It hands errands to as many walkers as SMPs may be in
 * flight: first what is new, then what was hinted at, then the rotation's share.
 */
public final class DirectedDiscovery implements Discovery {
    private static final long LOCAL_RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long SA_HINTS_PAUSE_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** A subnet manager gives a port its LID and its keys in separate steps, so one look proves nothing. */
    private static final int BARRED_LOOKS_MAX = 3;

    private record Confirmation(MapPort holder, int lid, Consumer<Boolean> then) {}

    private final Dispatcher dispatcher;
    private final FabricMap map;
    private final Keyring keyring;
    private final Routes routes;
    private final Errands errands;
    private final int shareSmps;
    private final int walkerCount;
    private final ArrayDeque<Walker> idleWalkers = new ArrayDeque<>();
    private final ArrayDeque<Walker> idleConfirmers = new ArrayDeque<>();
    private final ArrayDeque<Confirmation> confirmations = new ArrayDeque<>();
    private final ArrayDeque<MapPort> rotation = new ArrayDeque<>();
    private long allowanceSmps;
    private long rotationSmps;
    private int rotationSweeps = 1;
    private long nextLocalTryNanos;
    private long nextSaHintsNanos;
    private boolean readingSaHints;
    private boolean ready;
    private boolean refused;
    private int timesBarred;
    private String obstacle = "";

    public DirectedDiscovery(
            Dispatcher dispatcher,
            FabricMap map,
            ManagementKeys keys,
            Topology stored,
            int shareSmps,
            EventSink events) {
        this.dispatcher = dispatcher;
        this.map = map;
        this.shareSmps = shareSmps;
        keyring = new Keyring(keys, stored);
        routes = new Routes(map, keyring);
        errands = new Errands(events);
        walkerCount = dispatcher.limits().smpWindow();
        for (int i = 0; i < walkerCount; i++) {
            idleWalkers.add(new Walker(new SmpAsker(dispatcher, Lane.SMP), map, routes, keyring, errands));
            idleConfirmers.add(new Walker(new SmpAsker(dispatcher, Lane.URGENT_SMP), map, routes, keyring, errands));
        }
        nextLocalTryNanos = dispatcher.nowNanos();
        nextSaHintsNanos = dispatcher.nowNanos();
        readSaHints();
    }

    /** Whether the local port turned out not to send SMPs at all. */
    public boolean wasRefused() {
        return refused;
    }

    @Override
    public boolean isReady() {
        return ready;
    }

    @Override
    public String obstacle() {
        return obstacle;
    }

    @Override
    public boolean isIdle() {
        return idleWalkers.size() == walkerCount && errands.isEmpty();
    }

    @Override
    public int rotationSweeps() {
        return rotationSweeps;
    }

    @Override
    public void advance() {
        while (!confirmations.isEmpty() && !idleConfirmers.isEmpty()) {
            Confirmation next = confirmations.remove();
            Walker walker = idleConfirmers.remove();
            walker.confirm(next.holder, next.lid, holds -> {
                idleConfirmers.add(walker);
                next.then.accept(holds);
            });
        }
        if (routes.local() == null) {
            findLocalNode();
            return;
        }
        while (!idleWalkers.isEmpty() && startErrand()) {
            // Each turn starts one.
        }
        routes.refresh();
        if (!ready && isIdle()) {
            ready = true;
            closeRotation();
        }
    }

    @Override
    public void allowShare() {
        // An allowance is never saved up, so a pause is not followed by a burst.
        allowanceSmps = Math.min(allowanceSmps, 0) + shareSmps;
        errands.releaseWatched(Math.max(1, shareSmps / 2));
        if (errands.takeMissedNeighbour()) {
            readSaHints();
        }
        if (rotation.isEmpty() && idleWalkers.size() == walkerCount) {
            closeRotation();
        }
        if (rotation.isEmpty()) {
            fillRotation();
        }
    }

    @Override
    public void recheckAll() {
        fillRotation();
        rotation.forEach(errands::recheck);
        rotation.clear();
    }

    @Override
    public void recheck(PortKey key) {
        MapPort port = map.port(key);
        if (port != null) {
            errands.recheck(port);
        }
    }

    @Override
    public void confirm(PortKey holder, int lid, Consumer<Boolean> then) {
        MapPort port = map.port(holder);
        if (port == null) {
            then.accept(false);
        } else {
            confirmations.add(new Confirmation(port, lid, then));
        }
    }

    private boolean startErrand() {
        Errands.Visit visit = errands.nextVisit();
        MapPort hinted = visit == null ? errands.nextRecheck() : null;
        if (visit != null) {
            Walker walker = idleWalkers.remove();
            walker.visit(visit.holder(), visit.again(), () -> finish(walker, !ready));
        } else if (hinted != null) {
            // An adapter is looked at from its switch, which can say at once that the link is down.
            MapPort port = hinted.node.isSwitch() || hinted == routes.local() ? hinted : hinted.peer;
            if (port != null) {
                Walker walker = idleWalkers.remove();
                walker.recheck(port, () -> finish(walker, false));
            }
        } else if (allowanceSmps > 0 && !rotation.isEmpty()) {
            Walker walker = idleWalkers.remove();
            walker.visit(rotation.remove(), true, () -> finish(walker, true));
        } else {
            return false;
        }
        return true;
    }

    private void finish(Walker walker, boolean inRotation) {
        int asked = walker.smps().takeAsked();
        if (inRotation) {
            allowanceSmps -= ready ? asked : 0;
            rotationSmps += asked;
        }
        idleWalkers.add(walker);
    }

    private void closeRotation() {
        if (rotationSmps > 0) {
            rotationSweeps = (int) -Math.floorDiv(-rotationSmps, shareSmps);
        }
        rotationSmps = 0;
    }

    private void fillRotation() {
        rotation.clear();
        rotationSmps = 0;
        MapPort local = routes.local();
        if (local != null && !local.node.isSwitch()) {
            rotation.add(local);
        }
        map.nodes().stream().filter(MapNode::isSwitch).forEach(node -> rotation.add(node.port(0)));
    }

    private void findLocalNode() {
        if (readingSaHints || idleWalkers.size() < walkerCount || dispatcher.nowNanos() - nextLocalTryNanos < 0) {
            return;
        }
        Wire spoken = dispatcher.wire();
        if (isBarred()) {
            nextLocalTryNanos = dispatcher.nowNanos() + LOCAL_RETRY_NANOS;
            return;
        }
        Walker walker = idleWalkers.remove();
        walker.findLocalNode(dispatcher.localPort().portGuid(), this::isUnderstood, () -> {
            if (dispatcher.wire().kind() != spoken.kind()) {
                finish(walker, false);
                return;
            }
            refused = walker.smps().wasRefusedLocally();
            nextLocalTryNanos = dispatcher.nowNanos() + LOCAL_RETRY_NANOS;
            if (routes.local() != null) {
                obstacle = "";
            } else if (refused) {
                obstacle = "The local port may not send SMPs, as is usual on a virtual function."
                        + " Let discovery use the SA's tables, or choose another port.";
            } else {
                obstacle = "The local port does not answer SMPs. If the fabric is protected by an M_Key, set that key.";
            }
            finish(walker, false);
        });
    }

    /** The local node's first answer tells which kind of fabric this is. */
    private boolean isUnderstood(NodeInfo local) {
        boolean same = local.fabric() == dispatcher.wire().kind();
        dispatcher.speak(Wire.of(local.fabric()));
        return same;
    }

    /** Waits while a subnet manager may yet let the local port in, and gives up once it has decided against. */
    private boolean isBarred() {
        LocalPort local = obstacle.isEmpty() ? dispatcher.localPort() : dispatcher.refreshLocalPort();
        String bar = dispatcher.wire().obstacleFor(local);
        if (bar == null) {
            return false;
        }
        if (local.lid() != 0 && ++timesBarred == BARRED_LOOKS_MAX) {
            throw new FabtallyException(bar);
        }
        obstacle = bar;
        return true;
    }

    /** Where each port has its own M_Key, the SA can say whose key a cable's far end wants. */
    private void readSaHints() {
        if (!keyring.differByPort() || readingSaHints || dispatcher.nowNanos() - nextSaHintsNanos < 0) {
            return;
        }
        readingSaHints = true;
        SaTables.read(dispatcher, (tables, failure) -> {
            readingSaHints = false;
            nextSaHintsNanos = dispatcher.nowNanos() + SA_HINTS_PAUSE_NANOS;
            if (tables != null) {
                tables.forEachCable((near, nearPort, far, farPort) -> {
                    keyring.expect(new PortKey(near.guid(), nearPort), far.portGuid());
                });
            }
        });
    }
}
