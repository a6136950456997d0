package org.fabtally.emulator;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.agrona.collections.Long2ObjectHashMap;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Cable;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.emulator.hardware.HardwareNode;
import org.fabtally.emulator.hardware.HardwarePort;
import org.fabtally.emulator.hardware.ManagerState;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.Guids;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;

/**
 * An InfiniBand or Omni-Path subnet that answers MAD bytes and knows its true counts. It starts busy and healthy, with every counter
 * at zero. One thread at a time may use it and all that it hands out. The same seed, calls and clock readings give the
 * same run.
 */
public final class EmulatedFabric {
    /** Up to this many cables, the counts at each port's last read are kept without being asked for. */
    private static final int SMALL_FABRIC_CABLES = 2_000;

    private final Subnet subnet;
    private final Long2ObjectHashMap<HardwareNode> nodesByGuid = new Long2ObjectHashMap<>();
    private final Network network = new Network();
    private final Audit audit = new Audit();
    private final FabricKind kind;
    private final PortKey localPort;
    private final SubnetManager manager;
    private final Courier courier;
    private int channels;

    public EmulatedFabric(Blueprint blueprint, long seed, LongSupplier nanoClock) {
        subnet = new Subnet(blueprint.fabric(), seed, nanoClock);
        subnet.remembersReads = blueprint.cables().size() <= SMALL_FABRIC_CABLES;
        kind = blueprint.fabric();
        localPort = blueprint.localPort();
        subnet.timeline.hold();
        // Every recorded LID is claimed before the first link comes up and takes a free one.
        blueprint.nodes().forEach(this::create);
        subnet.nodes.forEach(node -> node.ports().forEach(subnet::settle));
        blueprint.cables().forEach(this::connect);
        subnet.nodes.forEach(EmulatedFabric::finishNode);
        ManagerState managerState = new ManagerState(hardware(localPort).endpoint());
        manager = new SubnetManager(subnet, managerState);
        courier = new Courier(subnet, managerState, network, audit);
        subnet.timeline.release();
    }

    public FabricKind kind() {
        return kind;
    }

    public PortKey localPort() {
        return localPort;
    }

    /** A new channel at the blueprint's local port. Any number may be open. */
    public EmulatedChannel attach() {
        return attach(localPort);
    }

    public EmulatedChannel attach(PortKey port) {
        return new EmulatedChannel(courier, audit, hardware(port), ++channels);
    }

    public Network network() {
        subnet.timeline.now();
        return network;
    }

    public SubnetManager subnetManager() {
        subnet.timeline.now();
        return manager;
    }

    public Audit audit() {
        subnet.timeline.now();
        return audit;
    }

    /** Removed nodes included. */
    public List<EmulatedNode> nodes() {
        subnet.timeline.now();
        return subnet.nodes.stream().map(EmulatedNode::of).toList();
    }

    public EmulatedNode node(long guid) {
        return EmulatedNode.of(hardware(guid));
    }

    public EmulatedPort port(PortKey key) {
        return EmulatedPort.of(hardware(key));
    }

    /** Both ends of every link that is up now, and every enhanced port 0: what a sweep should read. */
    public List<PortKey> livePorts() {
        subnet.timeline.now();
        return subnet.nodes.stream()
                .flatMap(node -> node.ports().stream())
                .filter(port -> port.up && (port.number > 0 || port.node.plan.enhancedPort0()))
                .map(HardwarePort::key)
                .toList();
    }

    /** The time since the fabric was made. Within a scripted change, the time that it was set for. */
    public Duration age() {
        return Duration.ofNanos(subnet.timeline.now());
    }

    /** Makes a change when the fabric has this age, exactly then however seldom the clock is read. */
    public void at(Duration age, Runnable change) {
        subnet.timeline.at(age.toNanos(), change);
    }

    public void after(Duration delay, Runnable change) {
        at(age().plus(delay), change);
    }

    /** Stops traffic, and with it the error and wait rates, so that every counter stands still. */
    public void stopTraffic() {
        setTrafficFlowing(false);
    }

    public void startTraffic() {
        setTrafficFlowing(true);
    }

    public void setCapabilities(Capabilities capabilities) {
        nodes().forEach(node -> node.setCapabilities(capabilities));
    }

    /** Gives each node capabilities drawn from the seed. */
    public void mixCapabilities() {
        nodes().forEach(node -> node.setCapabilities(Capabilities.anyOf(subnet.random)));
    }

    /** One M_Key for all ports, at the level at which Gets without it are ignored. */
    public void setMKey(long key) {
        subnet.forEachPort(port -> EmulatedPort.of(port).setMKey(key, key == 0 ? 0 : 2));
    }

    /** The node has no cables yet. */
    public EmulatedNode addNode(NodePlan plan) {
        subnet.timeline.atOnce(() -> {
            HardwareNode node = create(subnet.dialect.adapt(plan));
            node.ports().forEach(subnet::settle);
        });
        return node(plan.guid());
    }

    /** Takes the node's cables out and frees its LIDs. Its true counts can still be asked for. */
    public void removeNode(long guid) {
        subnet.timeline.atOnce(() -> {
            node(guid).powerOff();
            for (HardwarePort port : hardware(guid).ports()) {
                port.removeCable();
                subnet.lids.release(port.endpoint());
            }
        });
    }

    /** Cables two ports, after taking out whatever cables they had. So this also moves a cable. */
    public void connect(PortKey a, PortKey b, LinkRate rate) {
        LinkRate own = subnet.dialect.adapt(rate);
        connect(new Cable(a, b, own, own));
    }

    /** The same as {@link EmulatedPort#add}. */
    public void add(PortKey port, Counter counter, long amount) {
        port(port).add(counter, amount);
    }

    /** Everything ever counted, across clears and reboots. Unsigned, and in the counter's unit: data is in bytes. */
    public long trueCount(PortKey port, Counter counter) {
        hardware(port).count(subnet.timeline.now(), subnet.scratch);
        return subnet.inUnit(counter, subnet.scratch[counter.id()]);
    }

    /** What a Get of the counter's widest source would show, with data in bytes. Empty if the port lacks it. */
    public OptionalLong hardwareValue(PortKey key, Counter counter) {
        HardwarePort port = hardware(key);
        port.count(subnet.timeline.now(), subnet.scratch);
        OptionalLong value = subnet.dialect.registerValue(port, counter, subnet.scratch[counter.id()]);
        return value.isEmpty() ? value : OptionalLong.of(subnet.inUnit(counter, value.getAsLong()));
    }

    /** The true count when a Get last read the counter's widest source, even if the reply was lost. Zero if none has. */
    public long trueCountAtLastRead(PortKey port, Counter counter) {
        if (!subnet.remembersReads) {
            throw new IllegalStateException("On a fabric this large, call rememberReads first");
        }
        long[] counts = hardware(port).lastRead;
        return counts == null ? 0 : subnet.inUnit(counter, counts[counter.id()]);
    }

    /** Makes {@link #trueCountAtLastRead} work beyond 2,000 cables, for 200 bytes a port. */
    public void rememberReads() {
        subnet.remembersReads = true;
    }

    private HardwareNode hardware(long guid) {
        subnet.timeline.now();
        HardwareNode node = nodesByGuid.get(guid);
        if (node == null) {
            throw new IllegalArgumentException("There is no node " + Guids.format(guid));
        }
        return node;
    }

    private HardwarePort hardware(PortKey key) {
        return hardware(key.guid()).port(key.number());
    }

    private HardwareNode create(NodePlan plan) {
        if (nodesByGuid.containsKey(plan.guid())) {
            throw new IllegalArgumentException(
                    Guids.format(plan.guid()) + " is taken: for a duplicate, add another GUID and use claimGuid");
        }
        HardwareNode node = new HardwareNode(subnet, plan);
        subnet.nodes.add(node);
        nodesByGuid.put(plan.guid(), node);
        for (HardwarePort port : node.ports()) {
            NodePlan.Address recorded = plan.address(port.number);
            if (port.ownsLid()) {
                port.endpoint().lmc = recorded.lmc();
                if (subnet.lids.isFree(recorded.lid(), recorded.lmc())) {
                    subnet.lids.give(port.endpoint(), recorded.lid());
                }
            }
        }
        return node;
    }

    /** Ports without a cable get the node's best rate, so that an old switch claims no new speed. */
    private static void finishNode(HardwareNode node) {
        node.linkChangedNanos = Long.MIN_VALUE;
        node.ports().stream()
                .filter(port -> port.peer != null)
                .map(port -> port.supported)
                .max(Comparator.comparingDouble(LinkRate::bytesPerSecond))
                .ifPresent(best -> node.ports().stream()
                        .filter(port -> port.peer == null)
                        .forEach(port -> {
                            port.rate = best;
                            port.supported = best;
                        }));
    }

    private void connect(Cable cable) {
        HardwarePort a = hardware(cable.a());
        HardwarePort b = hardware(cable.b());
        if (a == b || a.number == 0 || b.number == 0 || !cable.rate().isKnown()) {
            throw new IllegalArgumentException("Not a possible cable: " + cable);
        }
        subnet.timeline.atOnce(() -> {
            for (HardwarePort end : List.of(a, b)) {
                end.removeCable();
                end.rate = cable.rate();
                end.supported = cable.supported();
            }
            a.peer = b;
            b.peer = a;
            EmulatedPort.of(a).restoreCable();
        });
    }

    private void setTrafficFlowing(boolean flowing) {
        subnet.timeline.atOnce(() -> {
            subnet.trafficFlows = flowing;
            subnet.forEachPort(HardwarePort::restartTraffic);
        });
    }
}
