package org.fabtally.agent.collect;

import org.fabtally.emulator.Redirect;

public final class InfinibandFuzz extends ReplyFuzz {
    @Override
    Simulation fabric() {
        return Simulation.small();
    }

    @Override
    void vary(Simulation sim) {
        sim.fabric.mixCapabilities();
        int spareLid = sim.hardware(Simulation.CN2).lid();
        sim.hardware(Simulation.CN1)
                .redirect(Redirect.toQp(4), Redirect.to(spareLid, 7).namedByGid());
    }
}
