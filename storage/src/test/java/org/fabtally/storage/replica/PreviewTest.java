package org.fabtally.storage.replica;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.history.Recorder.Resumption;
import org.junit.jupiter.api.Test;

class PreviewTest {
    private static final Counter COUNTER = Counter.SYMBOL_ERROR;

    @Test
    void aLeapReadsWhatTheMissingSweepsReadOnEveryVirtualLane() {
        SweepBlock.Builder early = SweepBlock.EMPTY.next();
        for (int slot = 0; slot < 3; slot++) {
            read(early, slot, 1000, 5);
        }
        Sweep copied = sweep(1, early);
        SweepBlock.Builder missed = copied.blockOf(0).next();
        read(missed, 1, 2000, 6);
        SweepBlock.Builder newest = missed.build().next();
        read(newest, 2, 3000, -1);
        read(newest.ofVl(15), 2, 3000, 9);

        Sweep leap = Preview.leapFrom(
                        new Resumption(Topology.EMPTY, copied, Map.of()),
                        Preview.of(Topology.EMPTY, sweep(3, newest), Map.of()))
                .sweep();

        List<Integer> ports = List.of(0, 1, 2, 3);
        assertThat(ports).map(id -> leap.total(id, COUNTER)).containsExactly(5L, 6L, -1L, 0L);
        assertThat(ports).map(leap::readAtMs).containsExactly(1000L, 2000L, 3000L, 0L);
        assertThat(ports).map(id -> leap.quality(id).gap()).containsExactly(false, true, true, false);
        assertThat(ports).map(id -> leap.ofVl(15).total(id, COUNTER)).containsExactly(0L, 0L, 9L, 0L);
        assertThat(leap.ofVl(15).quality(2)).isEqualTo(Quality.GAP);
    }

    private static void read(SweepBlock.Builder block, int slot, long atMs, long total) {
        block.read(slot, atMs, COUNTER.bit(), Quality.CLEAN);
        block.setTotal(COUNTER.id(), slot, total);
    }

    private static Sweep sweep(long id, SweepBlock.Builder block) {
        return new Sweep(
                new SweepInfo(id, id * 1000, 1000, 0, 3, 0, 0, SweepInfo.Latency.NONE), List.of(block.build()));
    }
}
