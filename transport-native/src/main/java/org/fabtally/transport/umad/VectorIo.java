package org.fabtally.transport.umad;

import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.libc.Libc;

/** The two calls that move records, so that tests can play the device. Each returns bytes, or minus the errno. */
interface VectorIo {
    VectorIo SYSTEM = new VectorIo() {
        @Override
        public long readv(int fd, long vectors, int count) {
            long bytes = Libc.readv(fd, vectors, count);
            return bytes < 0 ? -Errno.last() : bytes;
        }

        @Override
        public long writev(int fd, long vectors, int count) {
            long bytes = Libc.writev(fd, vectors, count);
            return bytes < 0 ? -Errno.last() : bytes;
        }
    };

    long readv(int fd, long vectors, int count);

    long writev(int fd, long vectors, int count);
}
