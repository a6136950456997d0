package org.fabtally.transport.ibsim;

import java.util.OptionalLong;
import org.fabtally.model.Guids;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.ChannelSource;
import org.fabtally.transport.OpenChannel;

/** Attaches to a node in ibsim, and after a loss to that same port. */
public final class IbsimSource implements ChannelSource {
    private static final String DEFAULT_SOCKET_NAME = "sim";

    private final String socketName;
    private final String hostNode;
    private OptionalLong openedGuid = OptionalLong.empty();

    public IbsimSource(String socketName, String hostNode) {
        this.socketName = socketName.isEmpty() ? DEFAULT_SOCKET_NAME : socketName;
        this.hostNode = hostNode;
    }

    @Override
    public OpenChannel open() {
        SimClient client = SimClient.attach(socketName, hostNode);
        long guid = client.localPort().portGuid();
        long expected = openedGuid.orElse(guid);
        if (guid != expected) {
            client.close();
            throw new ChannelLostException("%s now offers port %s. Waiting for %s, which was used before."
                    .formatted(description(), Guids.format(guid), Guids.format(expected)));
        }
        openedGuid = OptionalLong.of(guid);
        return new IbsimChannel(client);
    }

    @Override
    public String description() {
        return SimSocket.describe(socketName);
    }
}
