package org.fabtally.transport.ibsim;

import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.OptionalInt;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.Printable;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.libc.NativeMemory;

/** A place on a simulated port: one socket for control and one for MADs. */
final class SimClient implements AutoCloseable {
    /** Other clients use their process id, which Linux keeps below this. */
    private static final int CLIENT_ID_MIN = 1 << 22;

    private static final int OWN_NODE_PATIENCE_MS = 5000;
    private static final int NODE_INFO = SimDatagram.MAD + 64;

    private final String description;
    private final SimSocket controlSocket;
    private final SimSocket data;
    private final SimControl control;
    private int portNumber;
    private long portGuid;

    private SimClient(String socketName) {
        description = SimSocket.describe(socketName);
        controlSocket = new SimSocket(socketName);
        control = new SimControl(controlSocket);
        try {
            data = new SimSocket(socketName);
        } catch (RuntimeException e) {
            controlSocket.close();
            throw e;
        }
    }

    /** Blocks. */
    static SimClient attach(String socketName, String hostNode) {
        SimClient client = new SimClient(socketName);
        try {
            client.takeSlot(hostNode);
            client.control.learnPort();
            client.identifyPort();
            client.requireLink();
            return client;
        } catch (RuntimeException e) {
            client.close();
            throw e;
        }
    }

    SimSocket data() {
        return data;
    }

    LocalPort localPort() {
        return control.localPort(portNumber, portGuid);
    }

    void check() {
        control.refreshPort();
        requireLink();
    }

    @Override
    public void close() {
        // If the data socket has failed, the slot may be another client's by now.
        if (!data.isBroken()) {
            control.disconnect();
        }
        data.close();
        controlSocket.close();
    }

    private void takeSlot(String hostNode) {
        byte[] nodeName = hostNode.getBytes(StandardCharsets.UTF_8);
        if (nodeName.length > SimControl.NODE_NAME_BYTES_MAX) {
            throw new FabtallyException("ibsim takes at most %d bytes in SIM_HOST. Give the node's id, not '%s'."
                    .formatted(SimControl.NODE_NAME_BYTES_MAX, Printable.of(hostNode)));
        }
        int clientId = ThreadLocalRandom.current().nextInt(CLIENT_ID_MIN, Integer.MAX_VALUE);
        controlSocket.bind("ctl" + clientId);
        data.bind("in" + clientId);
        controlSocket.connect("ctl");
        OptionalInt slot = control.connect(clientId, nodeName);
        if (slot.isPresent()) {
            data.connect("out" + slot.getAsInt());
        } else if (nodeName.length > 0 && control.connect(clientId, new byte[0]).isPresent()) {
            throw new FabtallyException(
                    "%s has no node '%s'. Set SIM_HOST to an id or description from its topology file."
                            .formatted(description, Printable.of(hostNode)));
        } else {
            throw new ChannelLostException(
                    description
                            + " has no room for another client. On its console, 'Attached' lists them and 'X NUMBER' removes one.");
        }
    }

    /** The control socket gives the node's GUID for the port's, so ask the port itself: NodeInfo, with no hops. */
    private void identifyPort() {
        UnsafeBuffer smp = new UnsafeBuffer(new byte[SimDatagram.MAD_BYTES]);
        smp.putInt(0, 0x01_81_01_01, ByteOrder.BIG_ENDIAN);
        smp.putShort(16, (short) 0x11, ByteOrder.BIG_ENDIAN);
        smp.putInt(32, 0xFFFF_FFFF);
        UnsafeBuffer datagram = NativeMemory.allocate(SimDatagram.BYTES);
        MadAddress directed = new MadAddress().set(MadAddress.PERMISSIVE_LID, 0, 0, 0);
        SimDatagram.putRequest(datagram, 0, directed, smp, 0, smp.capacity());
        if (!data.send(datagram, SimDatagram.BYTES)
                || !data.awaitReadable(OWN_NODE_PATIENCE_MS)
                || !data.receive(datagram)
                || SimDatagram.isReturnedRequest(datagram, 0)) {
            throw new ChannelLostException("Waiting for the local node to answer in " + description + ".");
        }
        portGuid = datagram.getLong(NODE_INFO + 20, ByteOrder.BIG_ENDIAN);
        portNumber = Byte.toUnsignedInt(datagram.getByte(NODE_INFO + 36));
    }

    /** Port 0 is inside a switch, and has no cable. */
    private void requireLink() {
        if (portNumber != 0 && !control.isLinkUp()) {
            throw new ChannelLostException(
                    "Waiting for a link on the local port in %s. Link it, or choose another node with SIM_HOST."
                            .formatted(description));
        }
    }
}
