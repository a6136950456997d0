package org.fabtally.analysis.score;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.fabtally.analysis.image.Images;
import org.fabtally.analysis.wait.WaitTicks;
import org.fabtally.analysis.warn.Warner;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.LinkRate;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.Port;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Quality;
import org.fabtally.model.Speed;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepBlock;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.VirtualLanes;
import org.fabtally.model.history.Recording;
import org.fabtally.model.memory.MemoryHistory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A switch's port and the adapter that it faces, at 4 x 25G, over ten seconds. */
class OmniPathProfileTest {
    private static final int SWITCH = 0;
    private static final int HOST = 1;
    private static final int ALL_LANES = VirtualLanes.COUNTED;

    private record Count(int port, int vl, Counter counter, long amount) {}

    private final List<Count> counts = new ArrayList<>();
    private int switchLanes = 4;

    @ParameterizedTest
    @ValueSource(ints = {0, ALL_LANES})
    void theReferencesVectorComesOutExactly(int vls) {
        count(SWITCH, Counter.RECEIVE_ERRORS, 2);
        count(SWITCH, Counter.LINK_DOWNED, 1);
        count(SWITCH, Counter.LINK_QUALITY, -1);
        count(SWITCH, Counter.LANES_DOWN, 1);
        count(HOST, Counter.EXCESSIVE_BUFFER_OVERRUN_ERRORS, 1);
        count(SWITCH, Counter.TRANSMIT_DATA_BYTES, 8_000_000_000L);
        count(SWITCH, Counter.TRANSMIT_WAIT, 500_000);
        count(SWITCH, Counter.CONGESTION_DISCARDS, 1);
        count(SWITCH, Counter.TRANSMIT_WASTED_BANDWIDTH, 1_000_000);
        Activity activity = activity(vls);

        assertThat(score(activity, Category.INTEGRITY, SWITCH)).isEqualTo(465);
        assertThat(score(activity, Category.CONGESTION, SWITCH)).isEqualTo(199);
        assertThat(score(activity, Category.BUBBLE, SWITCH)).isEqualTo(19);
        assertThat(activity.bytesPerSecond(SWITCH)).isEqualTo(800e6);
        assertThat(activity.utilization(SWITCH)).isEqualTo(0.064);
    }

    @ParameterizedTest
    @CsvSource({"4,2", "3,2", "2,4", "1,8"})
    void aSwitchsCyclesBecomeFlitTimesAndAnAdaptersDoNot(int lanes, int factor) {
        switchLanes = lanes;
        for (int port : new int[] {SWITCH, HOST}) {
            count(port, Counter.TRANSMIT_DATA_BYTES, 8 * 1000);
            count(port, Counter.TRANSMIT_TIME_CONGESTION, 1000);
        }
        assertThat(score(activity(0), Category.CONGESTION, SWITCH))
                .isEqualTo(Math.floor(25_000.0 * factor / (1 + factor)));
        assertThat(score(activity(0), Category.CONGESTION, HOST)).isEqualTo(12_500);
    }

    @Test
    void waitingOnTwoLanesCountsAQuarterAndOnlyLane15IsSmaCongestion() {
        count(HOST, Counter.TRANSMIT_DATA_BYTES, 8 * 900);
        count(HOST, Counter.TRANSMIT_WAIT, 200);
        counts.add(new Count(HOST, 15, Counter.TRANSMIT_WAIT, 200));
        counts.add(new Count(HOST, 15, Counter.TRANSMIT_DATA_BYTES, 0));

        assertThat(score(activity(ALL_LANES), Category.CONGESTION, HOST)).isEqualTo(10_000);
        assertThat(score(activity(ALL_LANES), Category.SMA_CONGESTION, HOST)).isEqualTo(100_000);
        assertThat(score(activity(0), Category.CONGESTION, HOST)).isEqualTo(30_769);
        assertThat(score(activity(0), Category.SMA_CONGESTION, HOST)).isNaN();
    }

    @Test
    void whatTheFarEndReceivedJudgesTheSenderAndOnlyAnAdapterHeedsBecns() {
        for (int port : new int[] {SWITCH, HOST}) {
            count(port, Counter.RECEIVE_PACKETS, 1000);
            count(port, Counter.RECEIVE_BECN, 7);
        }
        count(HOST, Counter.RECEIVE_FECN, 10);
        count(HOST, Counter.RECEIVE_DATA_BYTES, 8 * 99);
        count(HOST, Counter.RECEIVE_BUBBLE, 1);
        count(SWITCH, Counter.TRANSMIT_PACKETS, 1000);
        count(SWITCH, Counter.MARK_FECN, 4);
        count(SWITCH, Counter.TRANSMIT_DATA_BYTES, 8 * 998);
        count(SWITCH, Counter.TRANSMIT_WAIT_DATA, 1);
        Activity activity = activity(0);

        assertThat(score(activity, Category.CONGESTION, SWITCH)).isEqualTo(50 + 100);
        assertThat(score(activity, Category.CONGESTION, HOST)).isEqualTo(7);
        assertThat(score(activity, Category.BUBBLE, SWITCH)).isEqualTo(100);
        assertThat(score(activity, Category.BUBBLE, HOST)).isZero();
    }

    @Test
    void aLowQualityIsWarnedOfThoughNothingMoves() {
        count(SWITCH, Counter.LINK_QUALITY, -2);
        Warner warner = new Warner(Profile::of, Map.of(Category.INTEGRITY, 5), 0);
        Topology topology = Topology.EMPTY.apply(wiring());
        List<String> lines = new ArrayList<>();
        for (int id = 1; id <= 4; id++) {
            lines.addAll(warner.examine(sweep(id, 0, id > 2), topology, () -> WaitTicks.UNKNOWN));
        }
        assertThat(lines)
                .hasSize(2)
                .allMatch(line -> line.startsWith("integrity score 120") && line.endsWith("link_quality 3."));
    }

    private void count(int port, Counter counter, long amount) {
        counts.add(new Count(port, 0, counter, amount));
    }

    private static double score(Activity activity, Category category, int port) {
        return Profile.OMNI_PATH.scorer(category).of(activity, port);
    }

    private Activity activity(int vls) {
        MemoryHistory history = new MemoryHistory();
        history.append(new Recording(List.of(wiring()), sweep(1, vls, false), List.of(), Map.of()), () -> 1);
        history.append(new Recording(List.of(), sweep(2, vls, true), List.of(), Map.of()), () -> 1);
        BitSet ports = new BitSet();
        ports.set(SWITCH);
        return Activity.of(new Images(history).withId(2, 0).orElseThrow(), ports, Counter.ALL_BITS, WaitTicks.UNKNOWN);
    }

    private Sweep sweep(int id, int vls, boolean counted) {
        long timeMs = 10_000L * id;
        SweepBlock.Builder block = SweepBlock.EMPTY.next();
        for (int port : new int[] {SWITCH, HOST}) {
            block.read(port, timeMs, FabricKind.OMNI_PATH.columnBits(), Quality.CLEAN);
            VirtualLanes.in(vls)
                    .forEach(vl ->
                            block.ofVl(vl).read(port, timeMs, FabricKind.OMNI_PATH.vlCounterBits(), Quality.CLEAN));
            long[] totals = new long[Counter.COUNT];
            totals[Counter.LINK_QUALITY.id()] = 5;
            for (Count count : counted ? counts : List.<Count>of()) {
                if (count.port == port) {
                    totals[count.counter.id()] += count.amount;
                    if (vls != 0) {
                        block.ofVl(count.vl).setTotal(count.counter.id(), port, count.amount);
                    }
                }
            }
            Counter.ALL.forEach(counter -> block.setTotal(counter.id(), port, totals[counter.id()]));
        }
        return new Sweep(new SweepInfo(id, timeMs, 10_000, 1, 2, 0, 2, SweepInfo.Latency.NONE), List.of(block.build()));
    }

    private TopologyChange wiring() {
        return new TopologyChange(
                10_000,
                List.of(node(1, NodeType.SWITCH), node(2, NodeType.ADAPTER)),
                List.of(port(1, 2, switchLanes), port(2, 1, 4)));
    }

    private static Node node(long guid, NodeType type) {
        return new Node(guid, type, 1, "", "", 0, 0, 0, false, true, FabricKind.OMNI_PATH);
    }

    private static Port port(long guid, long peer, int lanes) {
        LinkRate rate = new LinkRate(lanes, Speed.OPA_25G);
        return new Port(
                new PortKey(guid, 1), 0, 1, 0, PortState.ACTIVE, new PortKey(peer, 1), rate, rate, List.of(), 0, false);
    }
}
