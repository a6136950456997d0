package org.fabtally.agent.collect.settings;

import java.util.Map;

/** A site's own names for nodes, by node GUID. */
public record NodeNames(Map<Long, String> byGuid) {
    public static final NodeNames NONE = new NodeNames(Map.of());

    public String nameOf(long guid, String description) {
        return byGuid.getOrDefault(guid, description.strip());
    }
}
