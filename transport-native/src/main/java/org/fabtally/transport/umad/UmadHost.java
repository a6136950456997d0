package org.fabtally.transport.umad;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.fabtally.transport.io.Agent;

/** This host's ports and their umad devices, so that tests can stand in for hardware. */
interface UmadHost {
    List<HostPort> ports();

    Optional<HostPort> port(String device, int number);

    /** Returns a descriptor that does not block, or minus the errno. EOPNOTSUPP means that ib_umad is not loaded. */
    int open(HostPort port);

    /** Registers for replies alone, which disturbs no other program. Returns the agent's id, or minus the errno. */
    int register(int fd, Agent agent);

    void unregister(int fd, int agentId);

    void close(Endpoint endpoint);

    /** Where sysfs shows the port. */
    Path folderOf(HostPort port);

    /** For messages. */
    String deviceFile(HostPort port);
}
