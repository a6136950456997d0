package org.fabtally.transport.libc;

import com.sun.jna.Native;

/** Why a native call failed. */
public final class Errno {
    public static final int EPERM = 1;
    public static final int ENOENT = 2;
    public static final int EINTR = 4;
    public static final int EIO = 5;
    public static final int ENXIO = 6;
    public static final int EBADF = 9;
    public static final int EAGAIN = 11;
    public static final int ENOMEM = 12;
    public static final int EACCES = 13;
    public static final int ENODEV = 19;
    public static final int EINVAL = 22;
    public static final int ENOSPC = 28;
    public static final int EPIPE = 32;
    public static final int EOPNOTSUPP = 95;
    public static final int ECONNRESET = 104;
    public static final int ETIMEDOUT = 110;

    private Errno() {}

    /** What this thread's last native call left. */
    public static int last() {
        return Native.getLastError();
    }

    /** Whether the same call may work later. */
    public static boolean isTransient(int errno) {
        return errno == EAGAIN || errno == EINTR;
    }

    public static String describe(int errno) {
        return Libc.strerror(errno);
    }
}
