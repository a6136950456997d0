package org.fabtally.agent.collect.loop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CadenceTest {
    private final Cadence cadence = new Cadence(1000);

    @Test
    void passesOverTurnsWhileTheFirstSweepIsStored() {
        readFirstSweepIn(1900);

        assertThat(cadence.nanosUntilDue(2000)).isEqualTo(1000);
        assertThat(cadence.nanosUntilDue(3000)).isEqualTo(1000);
        cadence.onStored();

        assertThat(cadence.nanosUntilDue(4000)).isZero();
        assertThat(cadence.onBegun(4000)).isZero();
        assertThat(cadence.followsGap()).isFalse();
    }

    @Test
    void doesNotWaitLongForAStuckDisk() {
        readFirstSweepIn(900);

        assertThat(cadence.nanosUntilDue(2000)).isEqualTo(1000);
        assertThat(cadence.nanosUntilDue(3000)).isZero();
    }

    @Test
    void neverWaitsForALaterSweepAndCountsItsOverrun() {
        readFirstSweepIn(900);
        cadence.onStored();
        cadence.onBegun(1000);

        assertThat(cadence.onEnded(2100)).isEqualTo(1);
        assertThat(cadence.nanosUntilDue(3000)).isZero();
        assertThat(cadence.followsGap()).isTrue();
    }

    @Test
    void aSweepThatIsAskedForOrFollowsAReconnectionDoesNotWaitForTheFirstToBeStored() {
        readFirstSweepIn(1900);
        cadence.hasten(2100);
        assertThat(cadence.nanosUntilDue(2100)).isZero();
        assertThat(cadence.onBegun(2100)).isZero();

        readFirstSweepIn(1900);
        cadence.restart(2100);
        assertThat(cadence.nanosUntilDue(2100)).isZero();
    }

    private void readFirstSweepIn(long nanos) {
        cadence.restart(0);
        cadence.onBegun(0);
        assertThat(cadence.onEnded(nanos)).isZero();
    }
}
