package org.fabtally.agent.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.collect.Simulation.ADMIN;
import static org.fabtally.agent.collect.Simulation.CN1;
import static org.fabtally.agent.collect.Simulation.CN2;
import static org.fabtally.agent.collect.Simulation.CN3;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.fabtally.agent.collect.election.Election;
import org.fabtally.agent.collect.election.ElectionSettings;
import org.fabtally.agent.collect.election.Standing;
import org.fabtally.agent.collect.election.Strictness;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.model.Counter;
import org.fabtally.model.FabricKind;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.memory.MemoryShelf;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;
import org.fabtally.storage.codec.BitReader;
import org.fabtally.storage.codec.BitWriter;
import org.fabtally.storage.window.TopologyCodec;
import org.fabtally.transport.mad.Mad;
import org.fabtally.transport.mad.PerfMgt;
import org.fabtally.transport.mad.ServiceRecord;
import org.fabtally.transport.mad.SubnetAdmin;

/**
 * The real discovery, sweep, tally and election on a fabric whose replies are injured. Nothing crashes, spins or
 * floods; nothing is set that the settings do not allow; totals never fall; the topology can be stored; and sweeps
 * come once the fabric is sound again. The first byte chooses the settings.
 */
abstract class ReplyFuzz implements FuzzTarget {
    private static final int FROM_SA = 1;
    private static final int CLEARING = 2;
    private static final int VARIED = 4;
    private static final int IN_GROUP = 8;
    private static final int GET_TABLE = 0x12;

    abstract Simulation fabric();

    /** Brings in what only this kind of fabric has. */
    abstract void vary(Simulation sim);

    @Override
    public void accept(byte[] input) {
        Input script = new Input(input);
        int options = script.u8();
        Simulation sim = fabric();
        if (has(options, FROM_SA) && sim.fabric.kind() == FabricKind.INFINIBAND) {
            sim.tuning.discovery = CollectorSettings.Discovery.SA;
        }
        sim.tuning.clearCounters = has(options, CLEARING);
        if (has(options, VARIED)) {
            vary(sim);
        }
        CheckingRecorder recorder = new CheckingRecorder(null);
        TamperedChannel channel = new TamperedChannel(sim.attach(), script, guard(options));
        Election election = has(options, IN_GROUP) ? election(sim) : null;
        try (VirtualCollector agent = new VirtualCollector(
                sim.tuning.settings(), channel, recorder, new MemoryShelf(), sim.clock, election)) {
            if (election != null) {
                agent.takeOver();
            }
            agent.runFor(sim.tuning.interval.multipliedBy(2));
            sim.hardware(CN1).add(Counter.LINK_DOWNED, 250);
            sim.hardware(CN1).add(Counter.RECEIVE_ERRORS, 60_000);
            sim.hardware(CN3).pullCable();
            agent.runFor(sim.tuning.interval.multipliedBy(3));
            checkStorable(recorder.topology);
            channel.mend();
            agent.runSweeps(1);
        }
        // What the agent noted of the ports must not keep the next one from starting.
        try (VirtualCollector next = new VirtualCollector(sim.tuning.settings(), sim.attach(), recorder, sim.clock)) {
            next.runSweeps(1);
        } catch (FabtallyException e) {
            // Where every GUID was injured, it is indeed another fabric.
            assertThat(e).hasMessageContaining("shares no node");
            assertThat(recorder.topology.node(ADMIN.guid())).isNull();
        }
    }

    private static boolean has(int options, int option) {
        return (options & option) != 0;
    }

    private static TamperedChannel.Guard guard(int options) {
        return (managementClass, method, attribute) -> {
            boolean allowed = method == Mad.GET
                    || (managementClass == SubnetAdmin.CLASS && method == GET_TABLE)
                    || (managementClass == PerfMgt.CLASS && has(options, CLEARING))
                    || (managementClass == SubnetAdmin.CLASS
                            && attribute == ServiceRecord.ATTRIBUTE
                            && has(options, IN_GROUP));
            if (!allowed) {
                throw new AssertionError(
                        "sent method %#x of attribute %#x in class %#x".formatted(method, attribute, managementClass));
            }
        };
    }

    private static void checkStorable(Topology topology) {
        TopologyChange whole = new TopologyChange(
                1,
                List.copyOf(topology.nodes()),
                IntStream.range(0, topology.portCount())
                        .mapToObj(topology::port)
                        .toList());
        BitWriter out = new BitWriter();
        TopologyCodec.write(whole, out);
        assertThat(TopologyCodec.read(new BitReader(out.toBytes()))).isEqualTo(whole);
        assertThat(topology.links()).hasSizeLessThanOrEqualTo(topology.portCount());
    }

    /** With a peer whose record is on the SA, so that there is one to read. */
    private static Election election(Simulation sim) {
        List<Long> members =
                List.of(sim.hardware(ADMIN).portGuid(), sim.hardware(CN2).portGuid());
        ElectionSettings settings = new ElectionSettings(members, 1, 0, Duration.ofSeconds(30), Strictness.WARN);
        new VirtualCollector(
                        sim.tuning.settings(),
                        sim.fabric.attach(CN2),
                        new CheckingRecorder(null),
                        new MemoryShelf(),
                        sim.clock,
                        new Election(settings, new Steady(false), sim.clock))
                .runFor(Duration.ofSeconds(1));
        return new Election(settings, new Steady(true), sim.clock);
    }

    private record Steady(boolean isCollecting) implements Standing {
        @Override
        public boolean hasTotals() {
            return true;
        }

        @Override
        public boolean canRecord() {
            return true;
        }

        @Override
        public long lastSweepId() {
            return 0;
        }

        @Override
        public boolean isLevel() {
            return true;
        }

        @Override
        public int checksum() {
            return 0;
        }

        @Override
        public void onVerdict() {}
    }

    /** Each setting, with injuries to sorts of reply that it brings. */
    @Override
    public List<byte[]> seeds() {
        return IntStream.range(0, 2 * IN_GROUP)
                .mapToObj(options -> Input.seed(options, new byte[] {(byte) (0x10 + options % 8), 1, 2, 70, 0}))
                .toList();
    }

    @Override
    public int shortRuns() {
        return 200;
    }

    @Override
    public List<String> guides() {
        return List.of(
                "org.fabtally.agent.collect.discovery",
                "org.fabtally.agent.collect.election",
                "org.fabtally.agent.collect.request",
                "org.fabtally.agent.collect.sweep",
                "org.fabtally.agent.collect.tally",
                "org.fabtally.transport.mad");
    }

    @Override
    public long allocationBytesMax() {
        return 128 << 20;
    }
}
