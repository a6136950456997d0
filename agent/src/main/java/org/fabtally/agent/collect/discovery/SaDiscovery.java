package org.fabtally.agent.collect.discovery;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.fabtally.agent.collect.request.Dispatcher;
import org.fabtally.agent.collect.request.SaQuery;
import org.fabtally.model.PortKey;
import org.fabtally.transport.mad.NodeInfo;
import org.fabtally.transport.mad.PortInfo;
import org.fabtally.transport.mad.SubnetAdmin;
import org.jspecify.annotations.Nullable;

/**
 * Discovery from the SA's tables, for a port that cannot send SMPs. It shows what the SM saw in its last sweep. When
 * the SA is away the map stays as it was, and collecting goes on.
 */
public final class SaDiscovery implements Discovery {
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final int CONFIRMATIONS_AT_ONCE = 4;
    private static final int HINTS_MAX = 64;

    /** How much sooner than the rotation a hint may have the tables read. They are the SM's work, not ours. */
    private static final int HINT_SPEED_UP = 8;

    private record Confirmation(PortKey holder, int lid, Consumer<Boolean> then) {}

    private final Dispatcher dispatcher;
    private final FabricMap map;
    private final int sharePorts;
    private final ArrayDeque<Confirmation> confirmations = new ArrayDeque<>();
    private final Set<PortKey> hintedHolders = new HashSet<>();
    private int confirming;
    private boolean reading;
    private boolean due = true;
    private boolean hinted;
    private boolean ready;
    private int sweepsSinceRead;
    private int rotationSweeps = 1;
    private long nextTryNanos;
    private String obstacle = "";

    public SaDiscovery(Dispatcher dispatcher, FabricMap map, int sharePorts) {
        this.dispatcher = dispatcher;
        this.map = map;
        this.sharePorts = sharePorts;
        nextTryNanos = dispatcher.nowNanos();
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
        return !reading && hintedHolders.isEmpty();
    }

    @Override
    public int rotationSweeps() {
        return rotationSweeps;
    }

    @Override
    public void advance() {
        while (confirming < CONFIRMATIONS_AT_ONCE && !confirmations.isEmpty()) {
            ask(confirmations.remove());
        }
        if (due && !reading && dispatcher.nowNanos() - nextTryNanos >= 0) {
            reading = true;
            hinted = false;
            SaTables.read(dispatcher, this::onTables);
        }
    }

    @Override
    public void allowShare() {
        sweepsSinceRead++;
        due |= sweepsSinceRead * (hinted ? HINT_SPEED_UP : 1) >= rotationSweeps;
    }

    @Override
    public void recheckAll() {
        due = true;
    }

    @Override
    public void recheck(PortKey port) {
        hinted = true;
        // The tables are too heavy to read on every hint, but one record shows whether this LID has moved.
        MapPort holder = map.port(port);
        PortInfo info = holder == null || !holder.holdsLid() ? null : holder.info;
        if (info != null && info.lid() != 0 && hintedHolders.size() < HINTS_MAX && hintedHolders.add(port)) {
            confirm(port, info.lid(), holds -> hintedHolders.remove(port));
        }
    }

    @Override
    public void confirm(PortKey holder, int lid, Consumer<Boolean> then) {
        confirmations.add(new Confirmation(holder, lid, then));
    }

    private void ask(Confirmation confirmation) {
        confirming++;
        Set<PortKey> answering = new HashSet<>();
        SaQuery.one(
                dispatcher,
                SubnetAdmin.Kind.NODE,
                mad -> SubnetAdmin.putGetNode(mad, confirmation.lid),
                (buffer, record) -> {
                    NodeInfo node = NodeInfo.read(buffer, record + SubnetAdmin.ATTRIBUTE_IN_RECORD);
                    if (node != null) {
                        answering.add(node.lidHolder());
                    }
                },
                outcome -> {
                    confirming--;
                    boolean holds = answering.contains(confirmation.holder);
                    if (!holds && outcome == SaQuery.Outcome.COMPLETE) {
                        map.noteLidMove();
                        due = true;
                    }
                    confirmation.then.accept(holds);
                    // An SA that is away would cost the sweep a timeout for each of the rest.
                    while (outcome == SaQuery.Outcome.SILENT && !confirmations.isEmpty()) {
                        confirmations.remove().then.accept(false);
                    }
                });
    }

    private void onTables(@Nullable SaTables tables, String failure) {
        reading = false;
        obstacle = failure;
        if (tables == null) {
            nextTryNanos = dispatcher.nowNanos() + RETRY_NANOS;
            return;
        }
        Set<MapPort> listed = storeNodes(tables);
        Set<MapPort> cabled = new HashSet<>();
        tables.forEachCable((near, nearPort, far, farPort) -> {
            MapPort a = map.port(new PortKey(near.guid(), nearPort));
            MapPort b = map.port(new PortKey(far.guid(), farPort));
            if (a != null && b != null && a != b) {
                map.link(a, b);
                cabled.add(a);
                cabled.add(b);
            }
        });
        dropTheRest(listed, cabled);
        rotationSweeps = Math.max(1, -Math.floorDiv(-cabled.size(), sharePorts));
        sweepsSinceRead = 0;
        due = false;
        ready = true;
    }

    /** Returns the ports that hold a LID. */
    private Set<MapPort> storeNodes(SaTables tables) {
        Set<MapPort> listed = new HashSet<>();
        for (SaTables.Holder holder : tables.holders()) {
            MapNode node = map.admit(holder.node);
            MapPort port = node.port(holder.node.lidHolder().number());
            listed.add(port);
            map.setPortGuid(port, holder.node.portGuid());
            new HolderFacts(holder.description, null, holder.enhancedPort0, tables.hasPkeys() ? holder.pkeys : null)
                    .storeIn(map, port);
            for (int number = 0; number < holder.ports.length; number++) {
                PortInfo info = holder.ports[number];
                if (info != null) {
                    map.setInfo(node.port(number), info);
                }
            }
        }
        return listed;
    }

    private void dropTheRest(Set<MapPort> listed, Set<MapPort> cabled) {
        for (MapNode node : new ArrayList<>(map.nodes())) {
            boolean isListed = false;
            for (MapPort port : node.ports) {
                if (port == null) {
                    continue;
                }
                isListed |= listed.contains(port);
                if (!node.isSwitch() && !listed.contains(port)) {
                    map.remove(port);
                } else if (!cabled.contains(port)) {
                    map.unlink(port);
                }
            }
            if (!isListed) {
                map.remove(node);
            }
        }
    }
}
