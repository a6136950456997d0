package org.fabtally.transport.umad;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.transport.io.Agent;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.libc.NativeMemory;

/** The host as libibumad sees it. Java's own file calls would miss the sysfs that ibsim's preload library fakes. */
final class LibraryHost implements UmadHost {
    private static final Path DEVICES = Path.of("/sys/class/infiniband_mad");
    private static final int DEVICES_MAX = 1024;
    private static final int PORT_NUMBER_MAX = 9;
    private static final int NAME_BYTES = 20;

    // umad_port_t
    private static final int PORT_BYTES = 112;
    private static final int NUMBER = 20;
    private static final int LID = 24;
    private static final int SM_LID = 32;
    private static final int SM_SL = 36;
    private static final int STATE = 40;
    private static final int CAPABILITY_MASK = 52;
    private static final int GID_PREFIX = 56;
    private static final int GUID = 64;
    private static final int PKEY_COUNT = 72;
    private static final int PKEYS = 80;
    private static final int LINK_LAYER = 88;

    private final UnsafeBuffer description = NativeMemory.allocate(PORT_BYTES);

    @Override
    public List<HostPort> ports() {
        LibIbumad.load(LibIbumad.FILE_NAME);
        byte[] names = new byte[DEVICES_MAX * NAME_BYTES];
        int count = LibIbumad.umad_get_cas_names(names, DEVICES_MAX);
        List<HostPort> ports = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            ports.addAll(portsOf(text(new UnsafeBuffer(names), i * NAME_BYTES)));
        }
        ports.sort(Comparator.comparing(HostPort::device).thenComparing(HostPort::number));
        return ports;
    }

    @Override
    public synchronized Optional<HostPort> port(String device, int number) {
        if (LibIbumad.umad_get_port(device, number, description.addressOffset()) < 0) {
            return Optional.empty();
        }
        try {
            return Optional.of(new HostPort(
                    device,
                    description.getInt(NUMBER),
                    description.getLong(GUID, ByteOrder.BIG_ENDIAN),
                    description.getInt(STATE),
                    text(description, LINK_LAYER),
                    description.getInt(CAPABILITY_MASK, ByteOrder.BIG_ENDIAN),
                    description.getLong(GID_PREFIX, ByteOrder.BIG_ENDIAN),
                    description.getInt(LID),
                    description.getInt(SM_LID),
                    description.getInt(SM_SL),
                    pkeys()));
        } finally {
            LibIbumad.umad_release_port(description.addressOffset());
        }
    }

    @Override
    public int open(HostPort port) {
        int fd = LibIbumad.umad_open_port(port.device(), port.number());
        // Older releases of the library tell of a missing module only in umad_init, and here find no device file.
        if (fd == -Errno.EINVAL && !Files.exists(DEVICES.resolve("abi_version"))) {
            return -Errno.EOPNOTSUPP;
        }
        // The library says EIO for every failed open, and leaves the cause in errno.
        return fd == -Errno.EIO ? lastErrorOr(fd) : fd;
    }

    @Override
    public int register(int fd, Agent agent) {
        int id = LibIbumad.umad_register(
                fd, agent.managementClass(), agent.classVersion(), (byte) agent.rmppVersion(), 0);
        return id < 0 ? lastErrorOr(id) : id;
    }

    @Override
    public void unregister(int fd, int agentId) {
        LibIbumad.umad_unregister(fd, agentId);
    }

    @Override
    public void close(Endpoint endpoint) {
        endpoint.agentIds().values().forEach(id -> unregister(endpoint.fd(), id));
        LibIbumad.umad_close_port(endpoint.fd());
    }

    @Override
    public Path folderOf(HostPort port) {
        return Path.of("/sys/class/infiniband", port.device(), "ports", String.valueOf(port.number()));
    }

    @Override
    public String deviceFile(HostPort port) {
        String anyFile = "/dev/infiniband/umad*";
        try (DirectoryStream<Path> nodes = Files.newDirectoryStream(DEVICES, "umad*")) {
            for (Path node : nodes) {
                if (Files.readString(node.resolve("ibdev")).strip().equals(port.device())
                        && Files.readString(node.resolve("port")).strip().equals(String.valueOf(port.number()))) {
                    return "/dev/infiniband/" + node.getFileName();
                }
            }
            return anyFile;
        } catch (IOException e) {
            return anyFile;
        }
    }

    /** A switch has port 0 alone. Of any other device, the library takes 0 to mean its best port. */
    private List<HostPort> portsOf(String device) {
        List<HostPort> ports = IntStream.rangeClosed(1, PORT_NUMBER_MAX)
                .boxed()
                .flatMap(number -> port(device, number).stream())
                .toList();
        return ports.isEmpty() ? port(device, 0).stream().toList() : ports;
    }

    private List<Integer> pkeys() {
        int count = description.getInt(PKEY_COUNT);
        if (count == 0) {
            return List.of();
        }
        DirectBuffer table = new UnsafeBuffer(description.getLong(PKEYS), count * Short.BYTES);
        return IntStream.range(0, count)
                .mapToObj(index -> Short.toUnsignedInt(table.getShort(index * Short.BYTES)))
                .toList();
    }

    private static int lastErrorOr(int result) {
        int errno = Errno.last();
        return errno == 0 ? result : -errno;
    }

    private static String text(DirectBuffer buffer, int offset) {
        byte[] bytes = new byte[NAME_BYTES];
        buffer.getBytes(offset, bytes);
        return new String(bytes, StandardCharsets.UTF_8).split("\0", -1)[0];
    }
}
