package org.fabtally.transport.libc;

import com.sun.jna.Native;
import com.sun.jna.Platform;

/**
 * The C library's calls, as Linux has them on x86-64 and arm64. Pointers are addresses, so a call allocates nothing:
 * the caller keeps the memory reachable. A failed call returns -1, and {@link Errno#last()} says why.
 *
 * <p>The functions are bound in libc itself, so a preloaded library does not see these calls.
 */
public final class Libc {
    public static final int AF_UNIX = 1;
    public static final int SOCK_STREAM = 1;
    public static final int SOCK_DGRAM = 2;
    /** For {@code open}, {@code eventfd} and a socket's type alike. */
    public static final int NONBLOCK = 0x800;
    /** For {@code open}, {@code eventfd} and a socket's type alike. */
    public static final int CLOEXEC = 0x80000;

    public static final int MSG_DONTWAIT = 0x40;
    public static final int MSG_NOSIGNAL = 0x4000;
    public static final int F_SETFD = 2;
    public static final int FD_CLOEXEC = 1;
    public static final int POLLIN = 1;

    static {
        Native.register(Libc.class, Platform.C_LIBRARY_NAME);
    }

    private Libc() {}

    public static native int socket(int domain, int type, int protocol);

    public static native int socketpair(int domain, int type, int protocol, int[] descriptors);

    public static native int bind(int fd, long address, int addressBytes);

    public static native int connect(int fd, long address, int addressBytes);

    public static native long sendto(int fd, long buffer, long bytes, int flags, long address, int addressBytes);

    /** @param addressBytes the address of an int, or zero along with {@code address} */
    public static native long recvfrom(int fd, long buffer, long bytes, int flags, long address, long addressBytes);

    public static native int sendmmsg(int fd, long messages, int count, int flags);

    public static native int recvmmsg(int fd, long messages, int count, int flags, long timeout);

    public static native long read(int fd, long buffer, long bytes);

    public static native long write(int fd, long buffer, long bytes);

    public static native long readv(int fd, long vectors, int count);

    public static native long writev(int fd, long vectors, int count);

    /** @param descriptors 8 bytes each: the descriptor, then 16 bits of events wanted and 16 of events found */
    public static native int poll(long descriptors, long count, int timeoutMs);

    public static native int eventfd(int initial, int flags);

    @SuppressWarnings("MemberName")
    public static native int eventfd_write(int fd, long value);

    public static native int fcntl(int fd, int command, long argument);

    public static native int close(int fd);

    /** On Linux this concerns the calling thread alone. */
    public static native int nice(int increment);

    /** With {@code which} zero, {@code who} may be any thread's id. */
    public static native int setpriority(int which, int who, int niceness);

    static native String strerror(int errno);
}
