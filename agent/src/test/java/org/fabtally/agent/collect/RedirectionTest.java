package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.collect.Simulation.ADMIN;
import static org.fabtally.agent.collect.Simulation.CN1;
import static org.fabtally.agent.collect.Simulation.SMALL_PORTS;

import java.util.stream.Stream;
import org.fabtally.emulator.Audit.Incident;
import org.fabtally.emulator.Redirect;
import org.fabtally.emulator.Request;
import org.fabtally.model.Event;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RedirectionTest {
    private final Simulation sim = Simulation.small();
    private final int spareLid = sim.fabric.subnetManager().spareLid();

    @Test
    void lidQpSlAndPkeyAreFollowedOnceAndRememberedAcrossARestart() {
        sim.hardware(ADMIN).setPkeys(0x8001, 0xFFFF, 0x8002);
        sim.hardware(CN1).redirect(Redirect.to(spareLid, 7).withSl(3).withPkey(0x8002));
        sim.sweep(3).stop();
        sim.sweep(2);

        assertThat(sim.fabric.audit().count(Incident.REDIRECTED)).isEqualTo(1);
        assertThat(sim.info().madsSent()).isEqualTo(SMALL_PORTS);
        assertThat(sim.events(Event.Kind.REDIRECTED))
                .singleElement()
                .extracting(Event::text)
                .asString()
                .contains("QP 7, SL 3, P_Key 0x8002");
        sim.assertExact();
    }

    @Test
    void aGidIsResolvedThroughAPathRecord() {
        sim.hardware(CN1).redirect(Redirect.toQp(4), Redirect.to(spareLid, 7).namedByGid());
        sim.sweep(3);

        assertThat(sim.fabric.audit().mads(Request.SA)).isEqualTo(1);
        sim.assertExact();
    }

    @Test
    void anAddressThatFallsSilentIsForgottenWithinTheSweep() {
        sim.hardware(CN1).redirect(Redirect.to(spareLid, 7));
        sim.sweep(2);
        sim.hardware(CN1).withdrawRedirect();
        sim.sweep(1);
        assertThat(sim.wasRead(CN1)).isTrue();

        sim.stop();
        sim.sweep(2);
        assertThat(sim.count("timeouts")).isZero();
    }

    @Test
    void anotherNodesOwnAddressIsRefused() {
        sim.hardware(CN1).redirect(Redirect.to(spareLid, 1));
        sim.fabric.subnetManager().setLid(sim.hardware(Simulation.CN2), spareLid);
        sim.sweep(2);

        assertThat(sim.wasRead(CN1)).isFalse();
        assertThat(sim.events(Event.Kind.REDIRECTION_REFUSED))
                .extracting(Event::guid)
                .containsExactly(CN1.guid());
    }

    @Test
    void aLoopIsCutShort() {
        sim.hardware(CN1).redirectInLoop(Redirect.toQp(4), Redirect.toQp(5));
        sim.sweep(3);

        assertThat(sim.wasRead(CN1)).isFalse();
        assertThat(sim.info().madsSent()).isEqualTo(SMALL_PORTS + 4);
        assertThat(sim.events(Event.Kind.REDIRECTION_REFUSED)).hasSize(1);
    }

    static Stream<Redirect> invalid() {
        Redirect good = Redirect.toQp(7);
        return Stream.of(
                Redirect.toQp(0), good.withPkey(0), good.withPkey(0x8009), good.withQkey(1), Redirect.to(0xFFFF, 7));
    }

    @ParameterizedTest
    @MethodSource("invalid")
    void anInvalidAddressIsNeverSentTo(Redirect redirect) {
        sim.hardware(CN1).redirect(redirect);
        sim.sweep(3);

        assertThat(sim.info().portsFailed()).isEqualTo(1);
        assertThat(sim.info().madsSent()).isEqualTo(SMALL_PORTS);
        assertThat(sim.events(Event.Kind.REDIRECTION_REFUSED)).hasSize(1);
    }
}
