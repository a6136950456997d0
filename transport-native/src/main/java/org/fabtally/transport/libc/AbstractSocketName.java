package org.fabtally.transport.libc;

import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.Printable;

/** A name in Linux's abstract socket namespace, spelled as ibsim spells it: with a final NUL that counts. */
public final class AbstractSocketName {
    private static final int NAME_OFFSET = 3;
    private static final int NAME_BYTES_MAX = 106;

    private final UnsafeBuffer address;

    public AbstractSocketName(String name) {
        byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
        if (bytes.length > NAME_BYTES_MAX) {
            throw new FabtallyException("The socket name '%s' is longer than %d bytes. Choose a shorter one."
                    .formatted(Printable.of(name), NAME_BYTES_MAX));
        }
        address = NativeMemory.allocate(NAME_OFFSET + bytes.length + 1);
        address.putShort(0, (short) Libc.AF_UNIX);
        address.putBytes(NAME_OFFSET, bytes);
    }

    /** Returns zero, or the errno. */
    public int bind(int fd) {
        return errnoOf(Libc.bind(fd, address.addressOffset(), address.capacity()));
    }

    /** Returns zero, or the errno. */
    public int connect(int fd) {
        return errnoOf(Libc.connect(fd, address.addressOffset(), address.capacity()));
    }

    private int errnoOf(int result) {
        try {
            return result == 0 ? 0 : Errno.last();
        } finally {
            Reference.reachabilityFence(address);
        }
    }
}
