package org.fabtally.transport.ibsim;

import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.Printable;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.libc.AbstractSocketName;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.libc.Libc;
import org.fabtally.transport.libc.NativeMemory;

/** One of a client's two datagram sockets. Their names, and ibsim's, are a common base and a suffix. */
final class SimSocket implements AutoCloseable {
    private final String baseName;
    private final UnsafeBuffer pollEntry = NativeMemory.allocate(Long.BYTES);
    private int fd;
    private boolean isBroken;

    SimSocket(String baseName) {
        this.baseName = baseName;
        fd = Libc.socket(Libc.AF_UNIX, Libc.SOCK_DGRAM | Libc.NONBLOCK | Libc.CLOEXEC, 0);
        if (fd < 0) {
            throw new FabtallyException("Cannot make a socket for ibsim: " + Errno.describe(Errno.last()) + ".");
        }
    }

    static String describe(String baseName) {
        return "ibsim at socket '" + Printable.of(baseName) + "'";
    }

    int fd() {
        if (fd < 0) {
            throw new ChannelLostException("The channel is closed.");
        }
        return fd;
    }

    void bind(String suffix) {
        int errno = new AbstractSocketName(baseName + ":" + suffix).bind(fd());
        if (errno != 0) {
            throw new ChannelLostException("Cannot name a socket for ibsim: " + Errno.describe(errno) + ".");
        }
    }

    void connect(String suffix) {
        if (new AbstractSocketName(baseName + ":" + suffix).connect(fd()) != 0) {
            throw new ChannelLostException("Waiting for %s. Start it with 'ibsim -s FILE', or correct IBSIM_SOCKNAME."
                    .formatted(describe(baseName)));
        }
    }

    /** Returns whether it was sent: the socket may be full. */
    boolean send(UnsafeBuffer datagram, int bytes) {
        return moved(Libc.sendto(fd(), datagram.addressOffset(), bytes, Libc.MSG_NOSIGNAL, 0, 0)) == bytes;
    }

    /** Returns whether a datagram came that fills the buffer. */
    boolean receive(UnsafeBuffer datagram) {
        return moved(Libc.recvfrom(fd(), datagram.addressOffset(), datagram.capacity(), 0, 0, 0))
                == datagram.capacity();
    }

    boolean awaitReadable(int timeoutMs) {
        pollEntry.putInt(0, fd());
        pollEntry.putShort(Integer.BYTES, (short) Libc.POLLIN);
        return Libc.poll(pollEntry.addressOffset(), 1, timeoutMs) > 0;
    }

    /** Lets a full or empty socket pass. Any other error means that the far end has closed. */
    void requireTransient(int errno) {
        if (!Errno.isTransient(errno)) {
            isBroken = true;
            throw new ChannelLostException("Lost %s. Waiting for it to come back.".formatted(describe(baseName)));
        }
    }

    boolean isBroken() {
        return isBroken;
    }

    @Override
    public void close() {
        if (fd >= 0) {
            Libc.close(fd);
            fd = -1;
        }
    }

    private long moved(long bytes) {
        if (bytes < 0) {
            requireTransient(Errno.last());
        }
        return bytes;
    }
}
