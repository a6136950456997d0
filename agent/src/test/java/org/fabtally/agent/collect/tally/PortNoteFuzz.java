package org.fabtally.agent.collect.tally;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.StoredFuzz;
import org.fabtally.agent.collect.clear.ClearOutcome;
import org.fabtally.agent.collect.plan.Redirection;
import org.fabtally.model.Counter;
import org.fabtally.model.ErrorRecord;
import org.fabtally.model.FabricKind;

/** A note that is read has room for each counter that it knows, an address that fits a MAD, and is stored unchanged. */
public final class PortNoteFuzz extends StoredFuzz<PortNote> {
    @Override
    protected PortNote read(byte[] input) {
        return PortNote.decode(input);
    }

    @Override
    protected void check(PortNote note, byte[] input) {
        checkRoom(note.baselines());
        List.of(note.baselines().byVl).forEach(PortNoteFuzz::checkRoom);
        Redirection to = note.redirection();
        if (to != null) {
            assertThat(to.lid()).isBetween(1, 0xFFFF);
            assertThat(to.qp()).isBetween(0, 0xFFFFFF);
            assertThat(to.sl()).isBetween(0, 15);
            assertThat(to.pkey()).isBetween(0, 0xFFFF);
        }
        byte[] written = note.encode();
        PortNote again = PortNote.decode(written);
        assertThat(again.encode()).isEqualTo(written);
        assertThat(Arrays.copyOf(again.baselines().carried, Counter.COUNT))
                .isEqualTo(Arrays.copyOf(note.baselines().carried, Counter.COUNT));
        assertThat(again.redirection()).isEqualTo(to);
        assertThat(again.told()).isEqualTo(note.told());
    }

    private static void checkRoom(Baselines baselines) {
        assertThat(Counter.in(baselines.known)).allMatch(counter -> counter.id() < baselines.carried.length);
    }

    /** A later release may add counters and error records in the same version. */
    @Override
    protected boolean mayBeNewer(byte[] input) {
        return input.length > 0 && input[0] != 0;
    }

    @Override
    public List<byte[]> seeds() {
        long[] values = new long[Counter.COUNT];
        values[0] = -7;
        values[1] = 300;
        long infiniBand = FabricKind.INFINIBAND.columnBits();
        Baselines cleared = new Baselines(infiniBand, 1, 2, values, new ClearOutcome(6, 2, values));
        long omniPath = FabricKind.OMNI_PATH.columnBits();
        Baselines[] byVl = Baselines.NONE.copyOfVls();
        byVl[15] = new Baselines(FabricKind.OMNI_PATH.vlCounterBits(), 3, 0, values, null);
        Baselines withLanes = new Baselines(omniPath, omniPath, 0, Baselines.NOTHING_CARRIED, null).with(byVl);
        return List.of(
                new PortNote(cleared, new Redirection(9, 2, 3, 0xFFFF), Map.of()).encode(),
                new PortNote(withLanes, null, Map.of(ErrorRecord.RECEIVE, -5, ErrorRecord.FM_CONFIG, 6)).encode());
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.collect.tally");
    }
}
