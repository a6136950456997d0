package org.fabtally.transport;

import org.jspecify.annotations.Nullable;

/**
 * Which local port to use. What is left null is worked out.
 *
 * @param device an adapter such as {@code mlx5_0}
 * @param pkeyIndex the index of the management P_Key in the port's table
 * @param smiDevice the device that carries a multi-plane adapter's SMPs
 * @param lastPortGuid the port that was used before, preferred among those that fit the rest; zero for none
 */
public record PortChoice(
        @Nullable String device,
        @Nullable Integer port,
        @Nullable Integer pkeyIndex,
        @Nullable String smiDevice,
        long lastPortGuid) {
    public static final PortChoice ANY = new PortChoice(null, null, null, null, 0);
}
