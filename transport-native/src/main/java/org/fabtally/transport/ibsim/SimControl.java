package org.fabtally.transport.ibsim;

import java.nio.ByteOrder;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.io.ManagementPKey;
import org.fabtally.transport.libc.NativeMemory;

/**
 * The conversation on ibsim's control socket: taking a slot, learning about the local port, and leaving.
 *
 * <pre>
 * 0 magic   4 slot   8 type   12 length of the data   16 data, 64 bytes (host order, but for attributes)
 * </pre>
 */
final class SimControl {
    static final int NODE_NAME_BYTES_MAX = 31;

    private static final int MAGIC = 0xDEADBEEF;
    private static final int SLOT = 4;
    private static final int TYPE = 8;
    private static final int LENGTH = 12;
    private static final int DATA = 16;
    private static final int DATA_BYTES = 64;
    private static final int NODE_NAME = DATA + 12;

    private static final int CONNECT = 1;
    private static final int DISCONNECT = 2;
    private static final int PORT_INFO = 8;
    private static final int PKEYS = 10;

    private static final int PROBE_INTERVAL_MS = 250;
    private static final int STATE_INITIALIZING = 2;

    private final SimSocket socket;
    private final UnsafeBuffer message = NativeMemory.allocate(DATA + DATA_BYTES);
    private final UnsafeBuffer portInfo = new UnsafeBuffer(new byte[DATA_BYTES]);
    private final UnsafeBuffer pkeys = new UnsafeBuffer(new byte[DATA_BYTES]);
    private OptionalInt slot = OptionalInt.empty();
    private int unanswered;

    SimControl(SimSocket socket) {
        this.socket = socket;
    }

    /** Blocks. Returns the slot, or nothing if ibsim refuses: it does not say why. */
    OptionalInt connect(int clientId, byte[] nodeName) {
        prepare(CONNECT);
        message.putInt(DATA, clientId);
        message.putBytes(NODE_NAME, nodeName);
        exchange();
        slot = message.getInt(TYPE) == CONNECT ? OptionalInt.of(message.getInt(DATA)) : OptionalInt.empty();
        return slot;
    }

    /** Blocks. */
    void learnPort() {
        for (int type : new int[] {PORT_INFO, PKEYS}) {
            prepare(type);
            exchange();
            keepAnswer();
        }
    }

    /** Never blocks: takes the answers to the last call, and asks again. Asking is what finds ibsim dead. */
    void refreshPort() {
        takeAnswers();
        if (unanswered > 0) {
            probe();
            return;
        }
        for (int type : new int[] {PORT_INFO, PKEYS}) {
            prepare(type);
            unanswered += socket.send(message, message.capacity()) ? 1 : 0;
        }
    }

    boolean isLinkUp() {
        return (portInfo.getByte(32) & 0xF) >= STATE_INITIALIZING;
    }

    LocalPort localPort(int number, long guid) {
        takeAnswers();
        List<Integer> table = IntStream.range(0, DATA_BYTES / Short.BYTES)
                .mapToObj(index -> unsigned16(pkeys, index * Short.BYTES))
                .toList();
        return new LocalPort(
                "ibsim0",
                number,
                guid,
                portInfo.getLong(8, ByteOrder.BIG_ENDIAN),
                unsigned16(portInfo, 16),
                unsigned16(portInfo, 18),
                portInfo.getByte(36) & 0xF,
                table,
                ManagementPKey.indexIn(table));
    }

    /** Gives back the slot, of which ibsim has ten. Returns whether ibsim was told. */
    boolean disconnect() {
        if (slot.isEmpty() || socket.isBroken()) {
            return false;
        }
        prepare(DISCONNECT);
        slot = OptionalInt.empty();
        try {
            return socket.send(message, message.capacity());
        } catch (ChannelLostException e) {
            return false;
        }
    }

    private void prepare(int type) {
        message.setMemory(0, message.capacity(), (byte) 0);
        message.putInt(0, MAGIC);
        message.putInt(SLOT, slot.orElse(0));
        message.putInt(TYPE, type);
        message.putInt(LENGTH, DATA_BYTES);
    }

    /** Waits as long as ibsim lives, because it exits on finding that a client which asked to connect has left. */
    private void exchange() {
        while (!socket.send(message, message.capacity())) {
            pause();
        }
        while (!socket.receive(message)) {
            if (!pause()) {
                probe();
            }
        }
    }

    private boolean pause() {
        if (Thread.currentThread().isInterrupted()) {
            throw new ChannelLostException("Stopped while waiting for ibsim.");
        }
        return socket.awaitReadable(PROBE_INTERVAL_MS);
    }

    /** ibsim ignores an empty datagram, but sending one fails if it is dead. */
    private void probe() {
        socket.send(message, 0);
    }

    private void takeAnswers() {
        while (unanswered > 0 && socket.receive(message)) {
            unanswered--;
            keepAnswer();
        }
    }

    private void keepAnswer() {
        int type = message.getInt(TYPE);
        if (type == PORT_INFO || type == PKEYS) {
            (type == PORT_INFO ? portInfo : pkeys).putBytes(0, message, DATA, DATA_BYTES);
        }
    }

    private static int unsigned16(DirectBuffer attribute, int offset) {
        return Short.toUnsignedInt(attribute.getShort(offset, ByteOrder.BIG_ENDIAN));
    }
}
