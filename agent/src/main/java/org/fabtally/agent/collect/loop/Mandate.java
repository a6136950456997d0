package org.fabtally.agent.collect.loop;

/** Whether the collector may clear. Loop thread only. */
public interface Mandate {
    /** That of an agent without a standby. */
    Mandate SOLE = new Mandate() {
        @Override
        public boolean isSure() {
            return true;
        }

        @Override
        public boolean mayClearAfter(long sweepId) {
            return true;
        }
    };

    /** Whether no other agent can be collecting. */
    boolean isSure();

    /** Whether, besides, every live standby holds that sweep. */
    boolean mayClearAfter(long sweepId);
}
