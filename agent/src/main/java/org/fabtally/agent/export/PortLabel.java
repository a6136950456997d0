package org.fabtally.agent.export;

import org.fabtally.model.PortKey;
import org.jspecify.annotations.Nullable;

/** What a row says of its port. */
record PortLabel(PortKey key, String node, @Nullable PortKey peer) {}
