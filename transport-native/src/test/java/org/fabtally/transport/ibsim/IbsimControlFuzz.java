package org.fabtally.transport.ibsim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.OptionalInt;
import java.util.UUID;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.libc.NativeMemory;

/**
 * A conversation on the control socket, in which the input stands in for ibsim. The slot and the local port are what
 * the last whole replies of their types said: nothing else that comes changes them, or shows in a request.
 */
public final class IbsimControlFuzz implements FuzzTarget {
    private static final int SLOT = 4;
    private static final int TYPE = 8;
    private static final int DATA = 16;
    private static final int BYTES = 80;
    private static final int CONNECT = 1;
    private static final int DISCONNECT = 2;
    private static final int PORT_INFO = 8;
    private static final int PKEYS = 10;
    private static final int REFRESHES_MAX = 4;

    private final UnsafeBuffer datagram = NativeMemory.allocate(BYTES);
    private final SimSocket client;
    private final SimSocket ibsim;
    private ByteBuffer portInfo = ByteBuffer.allocate(BYTES);
    private ByteBuffer pkeys = ByteBuffer.allocate(BYTES);

    public IbsimControlFuzz() {
        String name = "fabtally-fuzz-" + UUID.randomUUID();
        client = new SimSocket(name);
        ibsim = new SimSocket(name);
        client.bind("client");
        ibsim.bind("ctl");
        client.connect("ctl");
        ibsim.connect("client");
    }

    @Override
    public void accept(byte[] input) {
        Input in = new Input(input);
        SimControl control = new SimControl(client);
        ByteBuffer greeting = reply(in).order(ByteOrder.nativeOrder());
        OptionalInt slot = control.connect(7, new byte[0]);
        takeRequest(CONNECT, 0);
        assertThat(slot)
                .isEqualTo(
                        greeting.getInt(TYPE) == CONNECT ? OptionalInt.of(greeting.getInt(DATA)) : OptionalInt.empty());
        if (slot.isEmpty()) {
            assertThat(control.disconnect()).isFalse();
            return;
        }
        portInfo = ByteBuffer.allocate(BYTES);
        pkeys = ByteBuffer.allocate(BYTES);
        answerBoth(in);
        control.learnPort();
        checkPort(control, slot.getAsInt());
        for (int left = REFRESHES_MAX; left > 0 && in.hasMore(); left--) {
            control.refreshPort();
            answerBoth(in);
            checkPort(control, slot.getAsInt());
        }
        assertThat(control.disconnect()).isTrue();
        takeRequest(DISCONNECT, slot.getAsInt());
    }

    private void checkPort(SimControl control, int slot) {
        takeRequest(PORT_INFO, slot);
        takeRequest(PKEYS, slot);
        // Each call may stop at a datagram that is cut short, and two of them may be waiting.
        control.localPort(1, 2);
        control.localPort(1, 2);
        LocalPort port = control.localPort(1, 2);
        assertThat(port.gidPrefix()).isEqualTo(portInfo.getLong(DATA + 8));
        assertThat(port.lid()).isEqualTo(portInfo.getChar(DATA + 16));
        assertThat(port.smLid()).isEqualTo(portInfo.getChar(DATA + 18));
        assertThat(port.smSl()).isEqualTo(portInfo.get(DATA + 36) & 0xF);
        assertThat(control.isLinkUp()).isEqualTo((portInfo.get(DATA + 32) & 0xF) > 1);
        assertThat(port.pkeys())
                .isEqualTo(pkeys.position(DATA).asCharBuffer().chars().boxed().toList());
        assertThat(port.pkeyIndex()).isBetween(0, port.pkeys().size() - 1);
    }

    private void answerBoth(Input in) {
        for (ByteBuffer reply : List.of(reply(in), reply(in))) {
            int type = reply.duplicate().order(ByteOrder.nativeOrder()).getInt(TYPE);
            portInfo = type == PORT_INFO ? reply : portInfo;
            pkeys = type == PKEYS ? reply : pkeys;
        }
    }

    /** Sends a whole reply and returns it. An odd first byte puts a part of another before it. */
    private ByteBuffer reply(Input in) {
        int choice = in.u8();
        if (choice % 2 == 1) {
            send(in, choice / 2 % BYTES);
        }
        return send(in, BYTES);
    }

    private ByteBuffer send(Input in, int count) {
        byte[] bytes = new byte[count];
        for (int at = 0; at < count; at++) {
            bytes[at] = (byte) in.u8();
        }
        datagram.putBytes(0, bytes);
        assertThat(ibsim.send(datagram, count)).isTrue();
        return ByteBuffer.wrap(bytes);
    }

    private void takeRequest(int type, int slot) {
        assertThat(ibsim.receive(datagram)).isTrue();
        assertThat(List.of(datagram.getInt(0), datagram.getInt(SLOT), datagram.getInt(TYPE)))
                .containsExactly(0xDEADBEEF, slot, type);
    }

    @Override
    public List<byte[]> seeds() {
        return List.of(
                replies(0), replies(CONNECT, PORT_INFO, PKEYS), replies(CONNECT, PORT_INFO, 0, PKEYS, PORT_INFO));
    }

    private static byte[] replies(int... types) {
        ByteBuffer out = ByteBuffer.allocate(types.length * (1 + BYTES)).order(ByteOrder.nativeOrder());
        for (int type : types) {
            out.put((byte) 0).putInt(0xDEADBEEF).putInt(0).putInt(type).putInt(BYTES - DATA);
            for (int at = DATA; at < BYTES; at++) {
                out.put((byte) (out.position() / 3));
            }
        }
        return out.array();
    }

    @Override
    public int shortRuns() {
        return 1000;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.transport.ibsim");
    }
}
