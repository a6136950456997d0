package org.fabtally.emulator;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.emulator.hardware.HardwareNode;
import org.fabtally.emulator.hardware.Subnet;
import org.fabtally.emulator.infiniband.RegisterFile;

/** What can be done to a switch, adapter or router of an emulated fabric. */
public final class EmulatedNode {
    /** What a node leaves unanswered. Its links stay up and its counters count. */
    public enum Silence {
        NONE,
        PERFMGT,
        /** Every class. A switch still passes directed routes on. */
        ALL,
        /** Every class, and a switch passes no directed route on, as when its processor has hung. */
        HUNG
    }

    private final HardwareNode node;
    private final Subnet subnet;

    private EmulatedNode(HardwareNode node) {
        this.node = node;
        this.subnet = node.subnet;
    }

    /** Always the same one for a node. */
    static EmulatedNode of(HardwareNode node) {
        if (node.controls == null) {
            node.controls = new EmulatedNode(node);
        }
        return node.controls;
    }

    public long guid() {
        return node.plan.guid();
    }

    /** The node as it was first made. */
    public NodePlan plan() {
        return node.plan;
    }

    public EmulatedPort port(int number) {
        return EmulatedPort.of(node.port(number));
    }

    /** Port 0 of a switch included. */
    public List<EmulatedPort> ports() {
        return node.ports().stream().map(EmulatedPort::of).toList();
    }

    public Capabilities capabilities() {
        return node.registers.capabilities;
    }

    /** InfiniBand only: every Omni-Path port has the same counters. */
    public void setCapabilities(Capabilities capabilities) {
        node.registers = RegisterFile.of(capabilities);
    }

    /** Answers "attribute not supported", whatever the capabilities claim. Either SMP class stands for both. */
    public void refuseAttribute(int managementClass, int attribute) {
        node.refuseAttribute(managementClass, attribute);
    }

    /** As some host drivers do: every performance attribute that they do not know is answered as PortCounters. */
    public void answerAnythingAsPortCounters() {
        node.answersAnything = true;
    }

    public void setSilence(Silence newSilence) {
        subnet.timeline.atOnce(() -> node.silence = newSilence);
    }

    /** The share of requests that this node answers with Busy. */
    public void setBusy(double share) {
        node.busyShare = share;
    }

    /** In place of the network's delay. */
    public void setDelay(Duration least, Duration most) {
        node.delay = Network.Delay.between(least, most);
    }

    /** As on some unmanaged switches, which work all the same. */
    public void showPortZeroAsDown() {
        node.portZeroReadsDown = true;
    }

    public void rename(String newDescription) {
        rename(newDescription.getBytes(StandardCharsets.UTF_8));
    }

    /** Any bytes. The first 64 count, and a description of that length has no NUL. */
    public void rename(byte[] newDescription) {
        subnet.timeline.atOnce(() -> node.description = newDescription.clone());
    }

    /** Shows another GUID on the wire, such as another node's. Control and truth still go by the first one. */
    public void claimGuid(long guid) {
        subnet.timeline.atOnce(() -> node.shownGuid = guid);
    }

    /** The node's links go down, which their far ends count, and its counters return to zero. */
    public void powerOff() {
        node.setPower(false);
    }

    public void powerOn() {
        node.setPower(true);
    }

    public void reboot(Duration downFor) {
        reboot(downFor, Duration.ZERO);
    }

    /** The node comes back with a factory description, and gets its own again after the second span. */
    public void reboot(Duration downFor, Duration factoryNameFor) {
        subnet.timeline.atOnce(() -> {
            powerOff();
            int thisChange = node.powerChanges;
            long upNanos = subnet.timeline.now() + downFor.toNanos();
            node.factoryNameUntilNanos = upNanos + factoryNameFor.toNanos();
            subnet.timeline.at(upNanos, () -> {
                if (node.powerChanges == thisChange) {
                    powerOn();
                }
            });
        });
    }
}
