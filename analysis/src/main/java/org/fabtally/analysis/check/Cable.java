package org.fabtally.analysis.check;

import org.fabtally.model.Topology;

/**
 * The ids of a cable's two ends, a switch's first. Imported histories also have ports whose far end is not known: there
 * {@code b} is {@link Topology#NO_PORT}.
 */
record Cable(int a, int b) {
    boolean hasFarEnd() {
        return b != Topology.NO_PORT;
    }

    int[] ends() {
        return hasFarEnd() ? new int[] {a, b} : new int[] {a};
    }
}
