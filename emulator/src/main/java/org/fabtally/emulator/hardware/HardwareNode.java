package org.fabtally.emulator.hardware;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.fabtally.emulator.Capabilities;
import org.fabtally.emulator.EmulatedNode;
import org.fabtally.emulator.EmulatedNode.Silence;
import org.fabtally.emulator.Network;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.emulator.infiniband.RegisterFile;
import org.fabtally.emulator.mad.Packet;
import org.jspecify.annotations.Nullable;

/** The state of one switch, adapter or router. Agents read it, and controls change it. */
public final class HardwareNode {
    private static final int DESCRIPTION_BYTES = 64;

    /** A subnet manager clears PortStateChange this soon, so others mostly miss it. */
    private static final long STATE_CHANGE_NANOS = 50_000_000;

    public final Subnet subnet;
    public final NodePlan plan;
    public final int index;
    public final boolean isSwitch;

    /** By port number. Only a switch has a port 0. */
    private final @Nullable HardwarePort[] ports;

    public RegisterFile registers = RegisterFile.of(Capabilities.WIDE);
    public Silence silence = Silence.NONE;
    public boolean powered = true;
    public boolean portZeroReadsDown;
    public boolean answersAnything;
    public long shownGuid;
    public long linkChangedNanos = Long.MIN_VALUE;
    public long busyUntilNanos;
    public double busyShare;
    public Network.@Nullable Delay delay;

    public @Nullable EmulatedNode controls;

    public byte[] description;
    public long factoryNameUntilNanos;
    private @Nullable Set<Integer> refusedAttributes;
    public int powerChanges;

    public HardwareNode(Subnet subnet, NodePlan plan) {
        this.subnet = subnet;
        this.plan = plan;
        this.index = subnet.nodes.size();
        this.isSwitch = plan.isSwitch();
        this.shownGuid = plan.guid();
        this.description = plan.description().getBytes(StandardCharsets.UTF_8);
        this.ports = new HardwarePort[plan.portCount() + 1];
        for (int number = isSwitch ? 0 : 1; number < ports.length; number++) {
            ports[number] = new HardwarePort(this, number, isSwitch ? ports[0] : null);
        }
    }

    public long guid() {
        return plan.guid();
    }

    public HardwarePort port(int number) {
        HardwarePort port = portOrNull(number);
        if (port == null) {
            throw new IllegalArgumentException("'" + plan.description() + "' has no port " + number);
        }
        return port;
    }

    /** Port 0 of a switch included. */
    public List<HardwarePort> ports() {
        return Collections.unmodifiableList(Arrays.asList(ports).subList(isSwitch ? 0 : 1, ports.length));
    }

    public Capabilities capabilities() {
        return registers.capabilities;
    }

    public void refuseAttribute(int managementClass, int attribute) {
        if (refusedAttributes == null) {
            refusedAttributes = new HashSet<>();
        }
        refusedAttributes.add(attributeKey(managementClass, attribute));
    }

    public void setPower(boolean on) {
        subnet.timeline.atOnce(() -> {
            powerChanges++;
            powered = on;
            for (HardwarePort port : ports()) {
                subnet.settle(port);
                if (!on) {
                    port.clear(subnet.counters);
                    subnet.dialect.onPowerOff(port);
                    port.endpoint().configured = false;
                }
            }
        });
    }

    public @Nullable HardwarePort portOrNull(int number) {
        return number >= 0 && number < ports.length ? ports[number] : null;
    }

    public boolean showsStateChange() {
        return linkChangedNanos >= 0
                && (!subnet.managerPresent || subnet.timeline.now() - linkChangedNanos < STATE_CHANGE_NANOS);
    }

    public boolean refuses(int managementClass, int attribute) {
        return refusedAttributes != null && refusedAttributes.contains(attributeKey(managementClass, attribute));
    }

    public void writeDescription(Packet out, int at) {
        byte[] shown = subnet.timeline.now() < factoryNameUntilNanos
                ? subnet.dialect.factoryDescription(isSwitch).getBytes(StandardCharsets.US_ASCII)
                : description;
        System.arraycopy(shown, 0, out.bytes, at, Math.min(shown.length, DESCRIPTION_BYTES));
    }

    private static int attributeKey(int managementClass, int attribute) {
        return (managementClass & 0x7F) << 16 | attribute;
    }
}
