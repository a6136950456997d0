package org.fabtally.transport.umad;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.fabtally.model.FabtallyException;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.io.Agent;
import org.fabtally.transport.io.ManagementPKey;
import org.fabtally.transport.libc.Errno;
import org.jspecify.annotations.Nullable;

/** A local port with its agents registered, on one device or, for a multi-plane adapter, on two. */
final class OpenPort implements Attachment {
    /** Half of the kernel's receive queue, which every program on the port shares. */
    private static final int WINDOW_MAX = 256;

    private final UmadHost host;
    private final HostPort port;
    private final @Nullable Integer chosenPKeyIndex;
    private final PortWatch watch;
    private final List<Endpoint> endpoints = new ArrayList<>();

    private OpenPort(UmadHost host, HostPort port, @Nullable Integer chosenPKeyIndex) {
        this.host = host;
        this.port = port;
        this.chosenPKeyIndex = chosenPKeyIndex;
        this.watch = new PortWatch(
                host.folderOf(port),
                () -> host.port(port.device(), port.number()),
                this::pkeyIndexOf,
                System::nanoTime);
    }

    static OpenPort open(UmadHost host, HostPort port, HostPort smi, @Nullable Integer pkeyIndex) {
        if (pkeyIndex != null) {
            requireKeyAt(port, pkeyIndex);
        }
        OpenPort opened = new OpenPort(host, port, pkeyIndex);
        try {
            if (smi.equals(port)) {
                opened.attach(
                        port,
                        EnumSet.copyOf(
                                Stream.of(Agent.values()).filter(Agent::isBasic).toList()));
            } else {
                opened.attach(port, EnumSet.of(Agent.PERFORMANCE, Agent.ADMINISTRATION));
                opened.attach(smi, EnumSet.of(Agent.DIRECTED_SMP));
            }
            return opened;
        } catch (RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    @Override
    public List<Endpoint> endpoints() {
        return endpoints;
    }

    @Override
    public LocalPort localPort() {
        HostPort now = watch.look()
                .filter(found -> found.isSameAs(port))
                .orElseThrow(() -> endpoints.get(0).lost("its adapter is gone"));
        if (!now.isLinkUp()) {
            throw PortChooser.linkIsDown(List.of(now));
        }
        return new LocalPort(
                now.device(),
                now.number(),
                now.guid(),
                now.gidPrefix(),
                now.lid(),
                now.smLid(),
                now.smSl(),
                now.pkeys(),
                pkeyIndexOf(now));
    }

    private int pkeyIndexOf(HostPort now) {
        return chosenPKeyIndex == null ? ManagementPKey.indexIn(now.pkeys()) : chosenPKeyIndex;
    }

    @Override
    public int windowMax() {
        return WINDOW_MAX;
    }

    @Override
    public void register(Agent agent) {
        for (Endpoint endpoint : endpoints) {
            if (endpoint.agentIds().keySet().stream()
                    .anyMatch(basic -> basic.managementClass() == agent.managementClass())) {
                int id = host.register(endpoint.fd(), agent);
                if (id < 0) {
                    throw endpoint.lost("it takes no MADs of class 0x%02x, version 0x%02x (%s)"
                            .formatted(agent.managementClass(), agent.classVersion(), Errno.describe(-id)));
                }
                endpoint.agentIds().put(agent, id);
            }
        }
    }

    @Override
    public void explainInvalid(Endpoint endpoint, boolean allByLid) {
        // Older kernels find every request to a removed device invalid, and tell the truth only on registering.
        int id = host.register(endpoint.fd(), Agent.PERFORMANCE);
        if (id >= 0) {
            host.unregister(endpoint.fd(), id);
        } else if (id == -Errno.EPIPE) {
            throw endpoint.lost("its adapter is gone");
        }
        // Omni-Path's driver also finds a service level invalid until the fabric manager has mapped it.
        if (allByLid && !port.looksLikeOmniPath()) {
            throw new FabtallyException("""
                    %s sends only packets with a global route header, as some virtual functions do. \
                    fabtally addresses nodes by LID alone.
                    Run it on the physical function, or on another host of the fabric.\
                    """.formatted(port.name()));
        }
    }

    @Override
    public void close() {
        endpoints.forEach(host::close);
    }

    private void attach(HostPort target, Set<Agent> agents) {
        int fd = host.open(target);
        if (fd < 0) {
            throw cannotOpen(target, -fd);
        }
        Map<Agent, Integer> ids = new EnumMap<>(Agent.class);
        endpoints.add(new Endpoint(target.name(), fd, ids));
        for (Agent agent : agents) {
            int id = host.register(fd, agent);
            if (id >= 0) {
                ids.put(agent, id);
            } else if (id == -Errno.EPIPE) {
                throw cannotOpen(target, Errno.ENXIO);
            } else if (!agent.isSmp()) {
                // Without SMPs the fabric can still be learnt from the SA. Without these nothing can be read.
                throw new FabtallyException("""
                        %s takes no performance or SA requests: %s.
                        If it is the SMI device of a multi-plane adapter, give --ca the adapter itself.\
                        """.formatted(target.name(), Errno.describe(-id)));
            }
        }
    }

    private FabtallyException cannotOpen(HostPort target, int errno) {
        String file = host.deviceFile(target);
        return switch (errno) {
            case Errno.EOPNOTSUPP -> new FabtallyException("""
                    Cannot open %s: the kernel module ib_umad is not loaded.
                    Run 'modprobe ib_umad' as root. To load it at boot, name it in a file in /etc/modules-load.d.\
                    """.formatted(target.name()));
            case Errno.EACCES, Errno.EPERM ->
                new FabtallyException("""
                    Cannot open %s (%s): permission denied for user '%s'.
                    Run as root, or give the device to a group of that user alone, with a udev rule:
                      SUBSYSTEM=="infiniband_mad", KERNEL=="umad*", GROUP="fabtally-umad", MODE="0660"
                    Under systemd, DeviceAllow= must name the device, and it must exist when the unit starts.
                    In a container, the device must also be allowed, and be in the container's network namespace.\
                    """.formatted(file, target.name(), System.getProperty("user.name")));
            case Errno.ENOENT, Errno.EINVAL -> new FabtallyException("""
                    Cannot open %s: it has no device file (%s).
                    In a container, pass the file in with --device. On a host, check that udev has run.\
                    """.formatted(target.name(), file));
            case Errno.ENXIO, Errno.ENODEV ->
                new ChannelLostException(
                        target.name() + " went away while it was being opened. Waiting for it to come back.");
            default ->
                new FabtallyException("Cannot open %s (%s): %s. The kernel's log (dmesg) may say why."
                        .formatted(file, target.name(), Errno.describe(errno)));
        };
    }

    /** The subnet manager fills the table, so an empty entry is a mistake only once the port is active. */
    private static void requireKeyAt(HostPort port, int index) {
        List<Integer> pkeys = port.pkeys();
        if (index < 0 || index >= pkeys.size() || (port.isActive() && ManagementPKey.isEmpty(pkeys.get(index)))) {
            throw new FabtallyException("%s has no P_Key at index %d. Leave the index unset, and %d is used."
                    .formatted(port.name(), index, ManagementPKey.indexIn(pkeys)));
        }
    }
}
