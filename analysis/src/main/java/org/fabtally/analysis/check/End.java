package org.fabtally.analysis.check;

import org.fabtally.model.PortKey;

/**
 * A port that a finding names. Port 0 stands for a whole switch.
 *
 * @param name the node's; not safe to print as it is
 */
public record End(PortKey key, String name) {
    public String label() {
        return key.number() == 0 ? name : name + " port " + key.number();
    }
}
