package org.fabtally.transport.umad;

import java.util.Map;
import org.fabtally.transport.ChannelLostException;
import org.fabtally.transport.io.Agent;

/**
 * An open umad descriptor, and the ids of the agents registered on it.
 *
 * @param name for messages
 */
record Endpoint(String name, int fd, Map<Agent, Integer> agentIds) {
    ChannelLostException lost(String cause) {
        return new ChannelLostException("Lost %s: %s. It will be opened again when it is back.".formatted(name, cause));
    }
}
