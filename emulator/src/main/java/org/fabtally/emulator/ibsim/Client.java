package org.fabtally.emulator.ibsim;

import static java.nio.ByteOrder.BIG_ENDIAN;

import org.agrona.DirectBuffer;
import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.emulator.EmulatedChannel;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.EmulatedPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.libc.AbstractSocketName;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.libc.Libc;
import org.fabtally.transport.libc.NativeMemory;
import org.jspecify.annotations.Nullable;

/**
 * One connected program: its socket for MADs, and its channel into the fabric.
 *
 * <pre>
 * A datagram, big-endian:   0 to LID   4 from LID   8 to QP   12 from QP   16 status   24 MAD length   32 the MAD
 * </pre>
 */
final class Client implements MadReceiver {
    private static final int MAD = 32;
    private static final int MAD_BYTES = 256;
    private static final int DATAGRAM_BYTES = MAD + MAD_BYTES;
    private static final int TID = MAD + 8;
    private static final int TID_LOW = TID + 4;
    private static final int BATCH_MAX = 64;

    /** The protocol carries no timeout. This one is shorter than any client's own. */
    private static final int TIMEOUT_MS = 100;

    private final int fd;
    private final AbstractSocketName address;
    private final EmulatedChannel channel;
    private final UnsafeBuffer datagram = NativeMemory.allocate(DATAGRAM_BYTES);
    private final MadAddress to = new MadAddress();

    /** As they came, by the TID that they carry within the fabric. */
    private final Int2ObjectHashMap<byte[]> requests = new Int2ObjectHashMap<>();

    private int lastTid;
    private boolean gone;

    private Client(int fd, AbstractSocketName address, EmulatedChannel channel) {
        this.fd = fd;
        this.address = address;
        this.channel = channel;
    }

    /** Null if the program has not bound its own socket. */
    static @Nullable Client open(EmulatedFabric fabric, EmulatedPort port, String socketName, int slot, int id) {
        AbstractSocketName own = new AbstractSocketName(socketName + ":out" + slot);
        AbstractSocketName other = new AbstractSocketName(socketName + ":in" + id);
        int fd = Libc.socket(Libc.AF_UNIX, Libc.SOCK_DGRAM | Libc.NONBLOCK | Libc.CLOEXEC, 0);
        if (fd < 0 || own.bind(fd) != 0 || other.connect(fd) != 0) {
            Libc.close(fd);
            return null;
        }
        return new Client(fd, other, fabric.attach(port.key()).withoutSlAndPkey());
    }

    int fd() {
        return fd;
    }

    EmulatedChannel channel() {
        return channel;
    }

    long nanosUntilReply() {
        return channel.nanosUntilReply();
    }

    /** A killed program never says goodbye, but its socket goes with it. */
    boolean isAlive() {
        return address.connect(fd) == 0;
    }

    /** Passes on a batch of requests and of replies. Returns false once the program has gone. */
    boolean relay() {
        for (int i = 0; i < BATCH_MAX; i++) {
            long received = Libc.read(fd, datagram.addressOffset(), DATAGRAM_BYTES);
            if (received < 0) {
                gone |= !Errno.isTransient(Errno.last());
                break;
            }
            if (received == DATAGRAM_BYTES) {
                forward();
            }
        }
        channel.flush();
        channel.poll(this);
        return !gone;
    }

    void close() {
        Libc.close(fd);
    }

    @Override
    public void onReply(MadAddress from, DirectBuffer buffer, int offset, int length) {
        if (recall(buffer.getInt(offset + TID_LOW - MAD, BIG_ENDIAN))) {
            // There is no RMPP here: a longer table is cut, as on ibsim.
            int bytes = Math.min(length, MAD_BYTES);
            long tid = datagram.getLong(TID);
            datagram.setMemory(MAD, MAD_BYTES, (byte) 0);
            datagram.putBytes(MAD, buffer, offset, bytes);
            datagram.putLong(TID, tid);
            datagram.putLong(24, bytes, BIG_ENDIAN);
            sendBack(0);
        }
    }

    @Override
    public void onFailure(int tid, Failure failure) {
        if (recall(tid)) {
            sendBack(Errno.ETIMEDOUT);
        }
    }

    private void forward() {
        byte[] request = new byte[DATAGRAM_BYTES];
        datagram.getBytes(0, request);
        requests.put(++lastTid, request);
        // A request whose timeout was hidden is never recalled. No client has this many under way.
        requests.remove(lastTid - 65_536);
        datagram.putInt(TID_LOW, lastTid, BIG_ENDIAN);
        to.set(Short.toUnsignedInt(datagram.getShort(0, BIG_ENDIAN)), datagram.getInt(8, BIG_ENDIAN), 0, 0);
        channel.send(to, datagram, MAD, MAD_BYTES, TIMEOUT_MS);
    }

    private boolean recall(int tid) {
        byte[] request = requests.remove(tid);
        if (request != null) {
            datagram.putBytes(0, request);
        }
        return request != null;
    }

    /** A program that does not read loses replies, and holds up nobody else. */
    private void sendBack(int status) {
        swap(0, 4);
        swap(8, 12);
        datagram.putInt(16, status, BIG_ENDIAN);
        if (Libc.sendto(fd, datagram.addressOffset(), DATAGRAM_BYTES, Libc.MSG_NOSIGNAL, 0, 0) < 0) {
            gone |= !Errno.isTransient(Errno.last());
        }
    }

    private void swap(int offsetA, int offsetB) {
        int a = datagram.getInt(offsetA);
        datagram.putInt(offsetA, datagram.getInt(offsetB));
        datagram.putInt(offsetB, a);
    }
}
