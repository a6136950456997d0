package org.fabtally.transport.io;

import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** The kinds of MAD that a channel carries. The kernel wants an agent registered for each. */
public enum Agent {
    DIRECTED_SMP(0x81, 1, 0, 0),
    PERFORMANCE(0x04, 1, 1, 0),
    ADMINISTRATION(0x03, 2, 1, 1),
    OMNI_PATH_DIRECTED_SMP(0x81, 0x80, 0, 0),
    OMNI_PATH_PERFORMANCE(0x04, 0x80, 1, 0);

    private static final Agent[] ALL = values();
    private static final int FURTHER_VERSIONS = 0x80;

    private final int managementClass;
    private final int classVersion;
    private final int qp;
    private final int rmppVersion;

    Agent(int managementClass, int classVersion, int qp, int rmppVersion) {
        this.managementClass = managementClass;
        this.classVersion = classVersion;
        this.qp = qp;
        this.rmppVersion = rmppVersion;
    }

    /** The agent for the MAD at an offset, if there is one. */
    public static @Nullable Agent of(DirectBuffer buffer, int offset) {
        int wanted = Byte.toUnsignedInt(buffer.getByte(offset + 1));
        int versions = buffer.getByte(offset + 2) & FURTHER_VERSIONS;
        for (Agent agent : ALL) {
            if (agent.managementClass == wanted && (agent.classVersion & FURTHER_VERSIONS) == versions) {
                return agent;
            }
        }
        return null;
    }

    /** Whether it is registered when a port is opened. The others wait for their first MAD, which most ports never send. */
    public boolean isBasic() {
        return classVersion < FURTHER_VERSIONS;
    }

    public int managementClass() {
        return managementClass;
    }

    public int classVersion() {
        return classVersion;
    }

    /** One has the kernel reassemble tables. */
    public int rmppVersion() {
        return rmppVersion;
    }

    public boolean isSmp() {
        return qp == 0;
    }
}
