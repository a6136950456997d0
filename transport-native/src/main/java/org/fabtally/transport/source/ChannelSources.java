package org.fabtally.transport.source;

import org.fabtally.transport.ChannelSource;
import org.fabtally.transport.PortChoice;
import org.fabtally.transport.TimedChannel;
import org.fabtally.transport.ibsim.IbsimSource;
import org.fabtally.transport.umad.RelayedSource;
import org.fabtally.transport.umad.UmadSource;

/** The three ways to a fabric. */
public final class ChannelSources {
    private ChannelSources() {}

    /** A local port, through libibumad. This also works under ibsim's preload library. */
    public static ChannelSource umad(PortChoice choice) {
        return new UmadSource(choice);
    }

    /**
     * ibsim's own socket.
     *
     * @param socketName as in {@code IBSIM_SOCKNAME}; empty for ibsim's default
     * @param hostNode as in {@code SIM_HOST}: the id or description of the node to attach to; empty for the first
     */
    public static ChannelSource ibsim(String socketName, String hostNode) {
        return new IbsimSource(socketName, hostNode);
    }

    /** An emulated fabric on real time. From now on only the source's own thread may touch it. */
    public static RelayedSource relayed(TimedChannel fabric) {
        return RelayedSource.start(fabric);
    }
}
