package org.fabtally.agent.standby;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.collect.election.ElectionSettings;
import org.fabtally.agent.collect.election.Role;
import org.fabtally.agent.collect.election.Strictness;
import org.fabtally.emulator.EmulatedChannel;
import org.fabtally.emulator.Request;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Recorder;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;
import org.fabtally.transport.LocalPort;
import org.fabtally.transport.MadAddress;
import org.fabtally.transport.MadReceiver;
import org.fabtally.transport.TimedChannel;
import org.fabtally.transport.mad.Mad;
import org.fabtally.transport.mad.ServiceRecord;

/** One agent of a {@link GroupSimulation}: the real election, member, collector and store, with faults around them. */
final class Host {
    final PortKey port;
    final long guid;
    final Map<String, String> agreed = new HashMap<>(Map.of("interval", "10s"));
    final Map<Host, Long> askAtNanos = new HashMap<>();
    int priority;
    int elevatedPriority = 15;
    Strictness strictness = Strictness.WARN;
    /** From its next start. */
    boolean diskIsFull;

    int windowSweeps = 16;

    /** How many more parcels reach it before it starves. */
    int parcelsLeft = Integer.MAX_VALUE;

    boolean frozen;
    /** From the other agents. */
    boolean offTheNetwork;
    /** It hears from the others, but is sent none of their history. */
    boolean starved;

    boolean deafToTheSa;
    /** As in the other half of a split fabric, where a second SM has taken over. */
    boolean hasAnotherSa;

    int clearsSent;
    Store store;
    Member member;
    VirtualCollector collector;

    private final GroupSimulation sim;
    private Path directory;

    Host(GroupSimulation sim, PortKey port) {
        this.sim = sim;
        this.port = port;
        guid = sim.fabric.port(port).portGuid();
        directory = sim.newDirectory();
    }

    Host start() {
        StoreSettings storing = StoreSettings.DEFAULTS
                .withFreeFloorBytes(diskIsFull ? Long.MAX_VALUE / 4 : 0)
                .withWindowSweeps(windowSweeps)
                .withClock(() -> Instant.ofEpochMilli(sim.clock.wallMs()));
        store = Store.open(directory, storing);
        Map<Long, String> urls = new LinkedHashMap<>();
        sim.members.forEach(host -> urls.put(host.guid, host.url()));
        ElectionSettings election = new ElectionSettings(
                List.copyOf(urls.keySet()), priority, elevatedPriority, GroupSimulation.LEASE, strictness);
        member = new Member(election, urls, () -> Agreement.of(agreed), store, Duration.ofHours(1), sim.clock);
        member.listen(askAtNanos::clear);
        askAtNanos.clear();
        collector = new VirtualCollector(
                sim.collecting(),
                new Wire(sim.fabric.attach(port)),
                new Checked(),
                store.shelf(),
                sim.clock,
                member.election());
        return this;
    }

    /** A backup holds just what a killed agent leaves: the archive, and the journal as far as it got. */
    void kill() {
        directory = sim.newDirectory();
        store.backup(directory);
        discard();
    }

    void stop() {
        member.retire(collector);
        sim.runFor(Duration.ofMillis(100));
        var unused = member.election().leave();
        sim.runFor(Duration.ofMillis(100));
        discard();
    }

    void discard() {
        if (store != null) {
            store.close();
        }
        store = null;
        member = null;
        collector = null;
        frozen = false;
    }

    Path directory() {
        return directory;
    }

    String url() {
        return "https://" + sim.hosts.indexOf(this);
    }

    boolean runs() {
        return member != null && !frozen;
    }

    boolean collects() {
        return runs() && member.isCollecting();
    }

    Role role() {
        return member.status().role();
    }

    @Override
    public String toString() {
        return url() + (member == null ? " (dead)" : " " + member.status());
    }

    /** No agent, master or about to lose, may ever hold more than the truth. */
    private final class Checked implements Recorder {
        @Override
        public Resumption resumption() {
            return store.resumption();
        }

        @Override
        public boolean append(Recording recording, LongSupplier durationMicros) {
            assertThat(store.append(recording, durationMicros)).isEqualTo(!diskIsFull);
            Sweep sweep = recording.sweep();
            for (int id = 0; sweep != null && id < store.topology().portCount(); id++) {
                PortKey key = store.topology().port(id).key();
                for (Counter counter : store.topology().fabric().counters()) {
                    if (sweep.total(id, counter) > sim.fabric.trueCount(key, counter)) {
                        throw new AssertionError(
                                "%s of %s is above the truth on %s".formatted(counter, key, Host.this));
                    }
                }
            }
            return !diskIsFull;
        }

        @Override
        public boolean sync() {
            return store.sync();
        }
    }

    private final class Wire implements TimedChannel {
        private static final int SERVICE_ID = 56;

        private final EmulatedChannel channel;

        Wire(EmulatedChannel channel) {
            this.channel = channel;
        }

        @Override
        public void send(MadAddress to, DirectBuffer buffer, int offset, int length, int timeoutMs) {
            UnsafeBuffer mad = new UnsafeBuffer(new byte[length]);
            mad.putBytes(0, buffer, offset, length);
            boolean isService = mad.getByte(1) == Request.SA && Mad.attribute(mad, 0) == ServiceRecord.ATTRIBUTE;
            assertThat(isService || member.isCollecting())
                    .as("a standby is silent")
                    .isTrue();
            if (mad.getByte(1) == Request.PERFMGT && mad.getByte(3) == Request.SET) {
                clearsSent++;
                sim.onClear(Host.this);
            }
            if (isService && hasAnotherSa) {
                mad.putByte(SERVICE_ID, (byte) 3);
            }
            if (!isService || !deafToTheSa) {
                channel.send(to, mad, 0, length, timeoutMs);
            }
        }

        @Override
        public long nanosUntilReply() {
            return channel.nanosUntilReply();
        }

        @Override
        public LocalPort localPort() {
            return channel.localPort();
        }

        @Override
        public int windowMax() {
            return channel.windowMax();
        }

        @Override
        public void flush() {
            channel.flush();
        }

        @Override
        public int poll(MadReceiver receiver) {
            return channel.poll(receiver);
        }
    }
}
