package org.fabtally.emulator.ibsim;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.EmulatedNode;
import org.fabtally.emulator.EmulatedPort;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.PortKey;
import org.fabtally.model.text.Printable;
import org.fabtally.transport.libc.AbstractSocketName;
import org.fabtally.transport.libc.Errno;
import org.fabtally.transport.libc.Libc;
import org.fabtally.transport.libc.NativeMemory;
import org.jspecify.annotations.Nullable;

/**
 * Serves an emulated fabric on ibsim's sockets, so that programs under ibsim's preload library can read it. The
 * fabric's clock must be a real one, and from {@link #start} on it may be touched only through {@link #withFabric}.
 *
 * <pre>
 * A control message, in host order:   0 magic   4 slot   8 type   12 length   16 data (64 bytes)
 * </pre>
 */
public final class IbsimServer implements AutoCloseable {
    private static final int SLOTS = 10;
    private static final int MAGIC = 0xDEADBEEF;
    private static final int MESSAGE_BYTES = 80;
    private static final int SLOT = 4;
    private static final int TYPE = 8;
    private static final int DATA = 16;
    private static final int NODE_NAME = DATA + 12;
    private static final int NODE_NAME_BYTES = 32;
    private static final int ADDRESS_BYTES_MAX = 110;
    private static final int POLL_ENTRY_BYTES = 8;

    private static final int REFUSAL = 0;
    private static final int CONNECT = 1;
    private static final int DISCONNECT = 2;

    private final EmulatedFabric fabric;
    private final String socketName;
    private final int controlFd;
    private final int stopFd;
    private final @Nullable Client[] clients = new Client[SLOTS];
    private final UnsafeBuffer message = NativeMemory.allocate(MESSAGE_BYTES);
    private final UnsafeBuffer sender = NativeMemory.allocate(ADDRESS_BYTES_MAX);
    private final UnsafeBuffer senderBytes = NativeMemory.allocate(Integer.BYTES);
    private final UnsafeBuffer pollSet = NativeMemory.allocate((SLOTS + 2) * POLL_ENTRY_BYTES);
    private final Object lock = new Object();
    private final Thread thread = new Thread(this::serve, "ibsim-server");
    private volatile boolean stopping;

    private IbsimServer(EmulatedFabric fabric, String socketName) {
        this.fabric = fabric;
        this.socketName = socketName;
        AbstractSocketName name = new AbstractSocketName(socketName + ":ctl");
        controlFd = Libc.socket(Libc.AF_UNIX, Libc.SOCK_DGRAM | Libc.NONBLOCK | Libc.CLOEXEC, 0);
        int errno = controlFd < 0 ? Errno.last() : name.bind(controlFd);
        stopFd = errno == 0 ? Libc.eventfd(0, Libc.CLOEXEC) : -1;
        if (stopFd < 0) {
            String reason = Errno.describe(errno != 0 ? errno : Errno.last());
            Libc.close(controlFd);
            throw new FabtallyException(
                    "Cannot serve on the ibsim socket '%s': %s. If a simulator has that name, choose another."
                            .formatted(Printable.of(socketName), reason));
        }
    }

    /** Clients find it with {@code IBSIM_SOCKNAME} set to the socket name, and may pick a node with {@code SIM_HOST}. */
    public static IbsimServer start(EmulatedFabric fabric, String socketName) {
        IbsimServer server = new IbsimServer(fabric, socketName);
        server.thread.setDaemon(true);
        server.thread.start();
        return server;
    }

    /** Changes or inspects the fabric between two requests. */
    public void withFabric(Consumer<EmulatedFabric> action) {
        synchronized (lock) {
            action.accept(fabric);
        }
    }

    @Override
    public void close() {
        if (stopping) {
            return;
        }
        stopping = true;
        Libc.eventfd_write(stopFd, 1);
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return;
        }
        IntStream.range(0, SLOTS).forEach(this::dismiss);
        Libc.close(controlFd);
        Libc.close(stopFd);
    }

    private void serve() {
        while (!stopping) {
            List<Integer> descriptors = new ArrayList<>(List.of(controlFd, stopFd));
            long waitNanos = TimeUnit.MINUTES.toNanos(1);
            synchronized (lock) {
                answerControl();
                for (int slot = 0; slot < SLOTS; slot++) {
                    Client client = clients[slot];
                    if (client != null && client.relay()) {
                        descriptors.add(client.fd());
                        waitNanos = Math.min(waitNanos, client.nanosUntilReply());
                    } else {
                        dismiss(slot);
                    }
                }
            }
            for (int i = 0; i < descriptors.size(); i++) {
                pollSet.putInt(i * POLL_ENTRY_BYTES, descriptors.get(i));
                pollSet.putShort(i * POLL_ENTRY_BYTES + Integer.BYTES, (short) Libc.POLLIN);
            }
            Libc.poll(pollSet.addressOffset(), descriptors.size(), (int) Math.ceil(waitNanos / 1e6));
        }
    }

    private void answerControl() {
        senderBytes.putInt(0, ADDRESS_BYTES_MAX);
        long received = Libc.recvfrom(
                controlFd,
                message.addressOffset(),
                MESSAGE_BYTES,
                0,
                sender.addressOffset(),
                senderBytes.addressOffset());
        if (received != MESSAGE_BYTES) {
            return;
        }
        if (message.getInt(0) != MAGIC || !obey(message.getInt(TYPE), message.getInt(SLOT))) {
            message.putInt(TYPE, REFUSAL);
        }
        Libc.sendto(
                controlFd,
                message.addressOffset(),
                MESSAGE_BYTES,
                Libc.MSG_NOSIGNAL,
                sender.addressOffset(),
                senderBytes.getInt(0));
    }

    private boolean obey(int type, int slot) {
        if (type == CONNECT) {
            return admit();
        }
        Client client = slot >= 0 && slot < SLOTS ? clients[slot] : null;
        if (client != null && type == DISCONNECT) {
            dismiss(slot);
            return true;
        }
        return client != null
                && LocalFacts.write(type, client.channel(), new UnsafeBuffer(message, DATA, MESSAGE_BYTES - DATA));
    }

    private boolean admit() {
        byte[] name = new byte[NODE_NAME_BYTES];
        message.getBytes(NODE_NAME, name);
        Optional<EmulatedPort> port = portOf(new String(name, StandardCharsets.UTF_8).replaceFirst("(?s)\0.*", ""));
        for (int slot = 0; slot < SLOTS && port.isPresent(); slot++) {
            Client holder = clients[slot];
            if (holder == null || !holder.isAlive()) {
                dismiss(slot);
                clients[slot] = Client.open(fabric, port.get(), socketName, slot, message.getInt(DATA));
                message.putInt(DATA, slot);
                return clients[slot] != null;
            }
        }
        return false;
    }

    /** A node goes by its description, or by its id as ibnetdiscover prints it. */
    private Optional<EmulatedPort> portOf(String nodeName) {
        if (nodeName.isEmpty()) {
            return Optional.of(fabric.port(fabric.localPort()));
        }
        return fabric.nodes().stream()
                .filter(node -> node.plan().description().equals(nodeName) || isId(node, nodeName))
                .findFirst()
                .map(node -> fabric.port(new PortKey(node.guid(), node.plan().isSwitch() ? 0 : 1)));
    }

    private static boolean isId(EmulatedNode node, String name) {
        return name.toLowerCase(Locale.ROOT).matches("[shr]-%016x".formatted(node.guid()));
    }

    private void dismiss(int slot) {
        Client client = clients[slot];
        if (client != null) {
            client.close();
            clients[slot] = null;
        }
    }
}
