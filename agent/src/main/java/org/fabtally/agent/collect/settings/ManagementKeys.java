package org.fabtally.agent.collect.settings;

import java.util.Map;

/** The M_Keys that SMPs carry: one for the fabric, and others by port GUID. Secret, so never printed. */
public record ManagementKeys(long common, Map<Long, Long> byPortGuid) {
    public static final ManagementKeys NONE = new ManagementKeys(0, Map.of());

    @Override
    public String toString() {
        return "M_Keys (hidden)";
    }
}
