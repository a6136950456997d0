package org.fabtally.agent.standby;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.election.Candidacy;
import org.fabtally.agent.collect.election.Role;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.PortKey;
import org.fabtally.model.Quality;
import org.fabtally.model.Sweep;
import org.fabtally.model.history.Readings;
import org.fabtally.model.history.TimeRange;
import org.fabtally.storage.Store;

/** Three agents on one emulated fabric and one virtual clock, lowest GUID first. None runs until it is started. */
final class GroupSimulation implements AutoCloseable {
    static final Duration LEASE = Duration.ofSeconds(10);
    static final TimeRange ALWAYS = new TimeRange(0, Long.MAX_VALUE);

    private static final long PERIOD_NANOS = LEASE.toNanos() / 5;

    final VirtualClock clock =
            new VirtualClock(Instant.parse("2026-03-01T00:00:00Z").toEpochMilli());
    final EmulatedFabric fabric;
    final List<Host> hosts = new ArrayList<>();
    /** Those that the agents are configured to know. */
    final List<Host> members = new ArrayList<>();

    final Set<Host> haveCollected = new HashSet<>();
    boolean clears;
    boolean hasOverlapped;

    private final Path folder;
    private int directories;

    GroupSimulation(Path folder, Blueprint blueprint, long seed) {
        this.folder = folder;
        fabric = new EmulatedFabric(blueprint, seed, clock::nanoTime);
        List<PortKey> adapters = fabric.livePorts().stream()
                .filter(key -> !fabric.node(key.guid()).plan().isSwitch())
                .sorted(Comparator.comparingLong(key -> fabric.port(key).portGuid()))
                .toList();
        for (int host = 0; host < 3; host++) {
            hosts.add(new Host(this, adapters.get(2 + host * (adapters.size() - 3) / 2)));
        }
        members.addAll(hosts);
    }

    Path newDirectory() {
        return folder.resolve("data-" + directories++);
    }

    CollectorSettings collecting() {
        return Configuration.collector(Settings.withoutFile(
                Site.of(null, null, Map.of("HOME", folder.toString())),
                Map.of(Setting.CLEAR_COUNTERS, Boolean.toString(clears))));
    }

    List<Host> collectors() {
        return hosts.stream().filter(Host::collects).toList();
    }

    Host master() {
        assertThat(collectors()).as("masters among %s", hosts).hasSize(1);
        return collectors().get(0);
    }

    void runLeases(int leases) {
        runFor(LEASE.multipliedBy(leases));
    }

    void runFor(Duration duration) {
        long endNanos = clock.nanoTime() + duration.toNanos();
        while (true) {
            long waitNanos = endNanos - clock.nanoTime();
            boolean busy = false;
            for (Host host : hosts) {
                if (host.runs()) {
                    boolean collected = host.member.isCollecting();
                    long ownNanos = host.collector.turn();
                    host.member.act(host.collector);
                    busy |= ownNanos <= 0 || collected != host.member.isCollecting();
                    waitNanos = Math.min(waitNanos, ownNanos);
                }
            }
            hasOverlapped |= collectors().size() > 1;
            haveCollected.addAll(collectors());
            for (Host from : hosts) {
                for (Host to : members) {
                    busy |= from != to && from.runs() && talk(from, to);
                }
            }
            if (!busy && endNanos == clock.nanoTime()) {
                return;
            }
            clock.advanceNanos(busy ? 0 : waitNanos);
        }
    }

    /** As {@link Messengers} would: each period, and at once when a leader has news. Returns whether it did. */
    private boolean talk(Host from, Host to) {
        boolean reachable = to.runs() && !from.offTheNetwork && !to.offTheNetwork;
        boolean follows = reachable
                && !from.starved
                && from.member.isLevel()
                && from.member.election().verdict().leader() == to.guid;
        boolean hasNews = follows && to.member.lastSweepId() > from.member.lastSweepId();
        if (!hasNews && from.askAtNanos.getOrDefault(to, 0L) > clock.nanoTime()) {
            return false;
        }
        from.askAtNanos.put(to, clock.nanoTime() + PERIOD_NANOS);
        if (!reachable) {
            from.member.conversation().onSilence(to.guid, "");
            return false;
        }
        long before = from.member.lastSweepId();
        for (int asked = 0; exchange(from, to); asked++) {
            assertThat(asked).as("%s keeps asking %s", from, to).isLessThan(100);
        }
        return !hasNews || from.member.lastSweepId() != before;
    }

    private static boolean exchange(Host from, Host to) {
        Conversation.Errand errand =
                from.member.conversation().errandTo(to.guid).orElse(null);
        if (errand == null || to.member.election().verdict().own() == null) {
            return false;
        }
        byte[] tip = errand.message().load();
        if (tip.length > 0) {
            // Virtual time must not run on while the store's own thread flushes, and the feed has nothing to give.
            to.store.settle();
        }
        try {
            Message answer = overTheWire(to.member.conversation().answer(overTheWire(errand.message()), Duration.ZERO));
            boolean lacked = tip.length > 0 && !to.store.feed().held(tip).everything();
            from.starved |= answer.load().length > 0 && from.parcelsLeft-- <= 0;
            return from.member
                            .conversation()
                            .onAnswer(
                                    errand,
                                    from.starved ? new Message(answer.from(), answer.settings(), new byte[0]) : answer)
                    && lacked;
        } catch (FabtallyException e) {
            from.member.conversation().onSilence(to.guid, e.getMessage());
            return false;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static Message overTheWire(Message message) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        message.writeTo(bytes);
        return Message.readFrom(new ByteArrayInputStream(bytes.toByteArray()));
    }

    /** Holds each Set against the others' real state. An agent cannot wait for one that it has no way to see. */
    void onClear(Host sender) {
        assertThat(sender.member.status().saTrouble()).isEmpty();
        for (Host other : hosts) {
            Role seenAs = sender.member
                    .election()
                    .verdict()
                    .of(other.guid)
                    .map(Candidacy::role)
                    .orElse(null);
            assertThat(seenAs).isNotEqualTo(Role.MASTER);
            if (seenAs == Role.STANDBY
                    && other.runs()
                    && !other.collects()
                    && other.member.election().verdict().leader() == sender.guid) {
                assertThat(other.member.lastSweepId())
                        .as("%s holds the sweep", other)
                        .isEqualTo(sender.member.lastSweepId());
            }
        }
    }

    /** Every agent that runs must give the master's answers. */
    void assertAllHoldTheSame() {
        Host master = master();
        for (Host host : hosts) {
            if (host.runs() && host != master) {
                assertThat(host.member.status().trouble()).isEmpty();
                assertThat(contentOf(host.store)).as("%s", host).isEqualTo(contentOf(master.store));
                assertThat(host.store.verify().damage()).isEmpty();
            }
        }
    }

    private static List<Object> contentOf(Store store) {
        List<Object> content = new ArrayList<>(store.topologyChanges(ALWAYS));
        store.sweeps(ALWAYS, content::add);
        store.events(ALWAYS, content::add);
        new TreeMap<>(store.resumption().portNotes()).values().forEach(note -> content.add(Arrays.hashCode(note)));
        List<Counter> counters = store.topology().fabric().counters();
        long[] last = new long[store.topology().portCount() * Counter.COUNT];
        long digest = 0;
        try (Readings rows = store.readings(ALWAYS, 0, allPorts(store), Counter.ALL_BITS, false)) {
            while (rows.next()) {
                for (Counter counter : counters) {
                    int at = rows.portId() * Counter.COUNT + counter.id();
                    long total = rows.has(counter) ? rows.total(counter) : last[at];
                    if (total < last[at]) {
                        throw new AssertionError(counter + " fell at " + rows.timeMs());
                    }
                    last[at] = total;
                    digest = digest * 31
                            + total
                            + rows.readAtMs()
                            + rows.quality().hashCode();
                }
            }
        }
        content.add(digest);
        return content;
    }

    /**
     * Stops traffic, and holds the master's totals against the truth. Only a counter that was cleared or filled up may
     * fall short, and then with a flag. Returns how many are exact.
     */
    int assertExactOrFlagged() {
        fabric.stopTraffic();
        runLeases(2);
        Store store = master().store;
        Sweep last = store.resumption().lastSweep();
        Map<Integer, Quality> flags = store.qualityOver(ALWAYS, allPorts(store));
        Map<PortKey, Long> cleared = new HashMap<>();
        fabric.audit()
                .clears()
                .forEach(clear ->
                        cleared.merge(clear.port(), Counter.bitsOf(List.copyOf(clear.counters())), (a, b) -> a | b));
        int exact = 0;
        for (PortKey key : fabric.livePorts()) {
            int id = store.topology().idOf(key);
            assertThat(last.wasRead(id)).as("%s was read", key).isTrue();
            Quality quality = flags.getOrDefault(id, Quality.CLEAN);
            long excused = quality.saturated()
                    | (cleared.getOrDefault(key, 0L) & (quality.gap() ? -1 : quality.flaggedCounters()));
            for (Counter counter :
                    Counter.in(last.supported(id) & store.topology().fabric().counterBits())) {
                if ((excused & counter.bit()) == 0) {
                    assertThat(last.total(id, counter))
                            .as("%s of %s", counter, key)
                            .isEqualTo(fabric.trueCount(key, counter));
                    exact++;
                }
            }
        }
        return exact;
    }

    private static BitSet allPorts(Store store) {
        BitSet ports = new BitSet();
        ports.set(0, store.topology().portCount());
        return ports;
    }

    @Override
    public void close() {
        hosts.forEach(Host::discard);
    }
}
