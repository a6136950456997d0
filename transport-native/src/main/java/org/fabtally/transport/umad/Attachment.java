package org.fabtally.transport.umad;

import java.util.List;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.io.Agent;

/** The descriptors behind one channel, and what only their opener knows. */
interface Attachment {
    /** Each agent is on one of them at most. */
    List<Endpoint> endpoints();

    /** @throws org.fabtally.transport.ChannelLostException if the port or its link is gone */
    LocalPort localPort();

    int windowMax();

    /** Registers an agent that is not a basic one, beside the basic one of its class, if that can be done. */
    default void register(Agent agent) {}

    /**
     * Throws if the kernel found requests invalid for a reason that lasts.
     *
     * @param allByLid whether that was so of every request that was ever addressed by LID alone
     */
    default void explainInvalid(Endpoint endpoint, boolean allByLid) {}

    void close();
}
