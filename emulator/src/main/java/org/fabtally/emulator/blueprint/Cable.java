package org.fabtally.emulator.blueprint;

import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;

/**
 * One cable of a blueprint.
 *
 * @param rate what the link runs at
 * @param supported the best that both ends say they can do
 */
public record Cable(PortKey a, PortKey b, LinkRate rate, LinkRate supported) {}
