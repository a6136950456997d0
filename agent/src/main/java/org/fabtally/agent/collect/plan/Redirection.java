package org.fabtally.agent.collect.plan;

/** Where a port's counters are served, when that is not at its own LID. */
public record Redirection(int lid, int qp, int sl, int pkey) {
    @Override
    public String toString() {
        return "LID %d, QP %d, SL %d, P_Key 0x%04x".formatted(lid, qp, sl, pkey);
    }
}
