package org.fabtally.emulator.demo;

import java.time.Duration;
import java.util.List;
import org.fabtally.model.PortKey;

/**
 * Something that the demo cluster has wrong with it. Once begun, it never ends.
 *
 * @param port the end that counts the errors, or where the back-pressure starts; otherwise the switch or leaf end
 * @param since the fabric's age when it begins
 * @param victims ports that wait because of it, and are not to blame
 */
public record Fault(Kind kind, PortKey port, PortKey peer, Duration since, List<PortKey> victims, String summary) {
    public enum Kind {
        BAD_CABLE,
        FLAPPING_LINK,
        DEGRADED_LINK,
        INCAST
    }

    public Fault {
        victims = List.copyOf(victims);
    }
}
