package org.fabtally.transport.umad;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.function.LongBinaryOperator;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.transport.PortChoice;
import org.fabtally.transport.io.Agent;
import org.fabtally.transport.libc.Errno;

/** A host with any list of ports, each of which opens as a {@link FakeDevice}. */
final class FakeHost implements UmadHost, VectorIo {
    private static final int EPROTONOSUPPORT = 93;

    volatile List<HostPort> ports;
    volatile int openErrno;
    volatile BiPredicate<HostPort, Agent> registers = (port, agent) -> true;
    final Map<Integer, FakeDevice> openDevices = new ConcurrentHashMap<>();
    final AtomicInteger writeCalls = new AtomicInteger();

    FakeHost(HostPort... ports) {
        this.ports = List.of(ports);
    }

    static HostPort infiniBand(String device, int number, long guid, int state, Integer... pkeys) {
        List<Integer> table = pkeys.length == 0 ? List.of(0xFFFF, 0) : List.of(pkeys);
        return new HostPort(device, number, guid, state, "InfiniBand", 0, 0, 7, 1, 0, table);
    }

    static HostPort active(String device, long guid) {
        return infiniBand(device, 1, guid, HostPort.ACTIVE);
    }

    static HostPort down(String device, long guid) {
        return infiniBand(device, 1, guid, HostPort.DOWN);
    }

    static HostPort withoutQp0(String device, long guid) {
        return new HostPort(device, 1, guid, HostPort.ACTIVE, "InfiniBand", 0x400, 0, 7, 1, 0, List.of(0xFFFF));
    }

    static HostPort ethernet(String device, long guid) {
        return new HostPort(device, 1, guid, HostPort.ACTIVE, "Ethernet", 0, 0, 0, 0, 0, List.of(0xFFFF));
    }

    UmadSource source(PortChoice choice) {
        return new UmadSource(choice, this, this);
    }

    FakeDevice device(String name) {
        return openDevices.values().stream()
                .filter(device -> device.port.device().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public List<HostPort> ports() {
        return ports;
    }

    @Override
    public Optional<HostPort> port(String device, int number) {
        return ports.stream()
                .filter(port -> port.device().equals(device) && port.number() == number)
                .findFirst();
    }

    @Override
    public int open(HostPort port) {
        if (openErrno != 0) {
            return -openErrno;
        }
        FakeDevice device = new FakeDevice(port);
        openDevices.put(device.fd, device);
        return device.fd;
    }

    @Override
    public int register(int fd, Agent agent) {
        FakeDevice device = openDevices.get(fd);
        if (device.isRemoved) {
            return -Errno.EPIPE;
        }
        if (!registers.test(device.port, agent)) {
            return -EPROTONOSUPPORT;
        }
        device.agents.add(agent);
        return device.agents.size() - 1;
    }

    @Override
    public void unregister(int fd, int agentId) {
        openDevices.get(fd).agents.remove(agentId);
    }

    @Override
    public void close(Endpoint endpoint) {
        openDevices.remove(endpoint.fd()).close();
    }

    @Override
    public Path folderOf(HostPort port) {
        return Path.of("/dev/null");
    }

    @Override
    public String deviceFile(HostPort port) {
        return "/dev/infiniband/umad" + ports.indexOf(port);
    }

    @Override
    public long readv(int fd, long vectors, int count) {
        return eachVector(vectors, count, openDevices.get(fd)::read);
    }

    @Override
    public long writev(int fd, long vectors, int count) {
        writeCalls.incrementAndGet();
        return eachVector(vectors, count, openDevices.get(fd)::write);
    }

    /** As Linux serves a driver with no vector calls: it stops at a short transfer, and hides all but a first error. */
    private static long eachVector(long address, int count, LongBinaryOperator transfer) {
        UnsafeBuffer vectors = new UnsafeBuffer(address, count * 16);
        long total = 0;
        for (int i = 0; i < count; i++) {
            long wanted = vectors.getLong(i * 16 + 8);
            long moved = transfer.applyAsLong(vectors.getLong(i * 16), wanted);
            if (moved < 0) {
                return total == 0 ? moved : total;
            }
            total += moved;
            if (moved != wanted) {
                break;
            }
        }
        return total;
    }
}
