package org.fabtally.agent.collect;

import org.fabtally.agent.collect.settings.ReadPolicy;

public final class OmniPathFuzz extends ReplyFuzz {
    @Override
    Simulation fabric() {
        return Simulation.smallOmniPath();
    }

    @Override
    void vary(Simulation sim) {
        sim.tuning.policy = new ReadPolicy(true, true, true, 1 | 1 << 15, 12);
    }
}
