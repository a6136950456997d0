package org.fabtally.transport;

import org.fabtally.peers.fuzz.Fuzzer;
import org.fabtally.transport.ibsim.IbsimControlFuzz;
import org.fabtally.transport.ibsim.IbsimFuzz;
import org.fabtally.transport.umad.UmadFuzz;
import org.junit.jupiter.api.Test;

class FuzzTest {
    @Test
    void whatAChannelReads() throws Exception {
        Fuzzer.run(UmadFuzz.class, IbsimFuzz.class, IbsimControlFuzz.class);
    }
}
