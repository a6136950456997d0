package org.fabtally.agent.collect.detail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.analysis.wait.Detail;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.analysis.wait.PortDetails;
import org.fabtally.emulator.Audit;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.Redirect;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Counter;
import org.fabtally.model.Event;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.memory.MemoryHistory;
import org.fabtally.model.memory.MemoryShelf;
import org.junit.jupiter.api.Test;

class ProberTest {
    private static final TimeRange EVER = new TimeRange(0, Long.MAX_VALUE);
    private static final Set<Integer> OPTIONAL = Set.of(0x10, 0x15, 0x16, 0x1C, 0x1F);
    private static final long LEAF = 0xA0;
    private static final PortKey MANAGER = new PortKey(0xB0, 1);
    private static final PortKey HDR_HOST = new PortKey(0xC0, 1);
    private static final PortKey EDR_HOST = new PortKey(0xD0, 1);

    private final VirtualClock clock = new VirtualClock(1_700_000_000_000L);
    private final MemoryHistory history = new MemoryHistory();
    private final MemoryShelf shelf = new MemoryShelf();
    private final EmulatedFabric fabric = new EmulatedFabric(
            Blueprint.builder()
                    .addSwitch(LEAF, "leaf", 8)
                    .addAdapter(MANAGER.guid(), "manager", 1)
                    .addAdapter(HDR_HOST.guid(), "new", 1)
                    .addAdapter(EDR_HOST.guid(), "old", 1)
                    .cable(LEAF, 1, MANAGER.guid(), 1)
                    .cable(LEAF, 2, HDR_HOST.guid(), 1)
                    .cable(LEAF, 3, EDR_HOST.guid(), 1, new LinkRate(4, Speed.EDR))
                    .localPort(MANAGER)
                    .build(),
            1,
            clock::nanoTime);
    private final VirtualCollector collector = collect(fabric);

    @Test
    void eachNodeIsAskedForItsTickOnceAndAHealthyPortForNothingMore() {
        collector.runSweeps(30);

        assertThat(collector.details().tickByNode())
                .containsOnlyKeys(LEAF, MANAGER.guid(), HDR_HOST.guid(), EDR_HOST.guid())
                .containsEntry(LEAF, 7)
                .containsEntry(EDR_HOST.guid(), 31);
        assertThat(gets(fabric, 0x10)).isEqualTo(4);
        assertThat(gets(fabric, 0x15)).isZero();
        assertThat(DetailBook.readFrom(shelf)).isEqualTo(collector.details());
    }

    @Test
    void theShareOfWaitingIsRightForBothKindsOfTick() {
        List<PortKey> ports = List.of(HDR_HOST, EDR_HOST, new PortKey(LEAF, 3));
        for (PortKey port : ports) {
            fabric.port(port).setTraffic(0);
            fabric.port(port).setWaitShare(0.3);
        }
        collector.runFor(Duration.ofSeconds(25));

        for (PortKey port : ports) {
            long ticks = fabric.trueCount(port, Counter.TRANSMIT_WAIT);
            assertThat(collector
                            .details()
                            .waitTicks(4)
                            .share(port.guid(), fabric.port(port).rate(), ticks, 25_000)
                            .orElseThrow()
                            .value())
                    .isCloseTo(0.3, within(0.001));
            assertThat(details(port).leading(Detail.Group.VL_WAIT)).contains(Detail.VL0_WAIT);
            assertThat(details(port).saturated()).containsExactly(Detail.VL0_WAIT);
        }
    }

    @Test
    void aPortWhoseErrorsRiseHasItsDetailsReadInEitherFecLayoutAndKeptAtTheEnd() {
        for (int round = 0; round < 2; round++) {
            for (PortKey port : List.of(HDR_HOST, EDR_HOST)) {
                fabric.add(port, Counter.SYMBOL_ERROR, 3);
                fabric.add(port, Counter.RECEIVE_ERRORS, 2);
                fabric.add(port, Counter.TRANSMIT_DISCARDS, 5);
            }
            collector.runFor(Duration.ofSeconds(35));
        }
        collector.close();

        for (PortKey port : List.of(HDR_HOST, EDR_HOST)) {
            assertThat(details(port).increases())
                    .containsEntry(Detail.LOCAL_PHYSICAL_ERRORS, 2L)
                    .containsEntry(Detail.HEAD_OF_QUEUE_LIFETIME_DISCARDS, 5L)
                    .containsEntry(Detail.INACTIVE_DISCARDS, 0L)
                    .containsEntry(Detail.FEC_CORRECTED_BLOCKS, 3000L)
                    .containsEntry(Detail.FEC_UNCORRECTABLE_BLOCKS, 2L);
        }
        assertThat(details(HDR_HOST).held()).containsEntry(Detail.FEC_CORRECTED_SYMBOLS, 12_000L);
        assertThat(details(EDR_HOST).held()).doesNotContainKey(Detail.FEC_CORRECTED_SYMBOLS);
        assertThat(gets(fabric, 0x15)).isEqualTo(4);
        assertThat(DetailBook.readFrom(shelf)).isEqualTo(collector.details());
    }

    @Test
    void notSupportedIsRememberedAndLeavesTheDetailAbsent() {
        fabric.node(HDR_HOST.guid()).refuseAttribute(Request.PERFMGT, 0x1F);
        fabric.port(HDR_HOST).setCounterRate(Counter.SYMBOL_ERROR, 1);
        collector.runSweeps(50);

        assertThat(gets(fabric, 0x1F)).isEqualTo(1);
        assertThat(details(HDR_HOST).offers(Detail.Group.FEC)).isFalse();
        assertThat(details(HDR_HOST).offers(Detail.Group.DISCARDS)).isTrue();
    }

    @Test
    void silenceToOptionalAttributesCostsNeitherTheNodeNorItsRedirectionNorASweep() {
        fabric.port(HDR_HOST).redirect(Redirect.toQp(9));
        fabric.port(HDR_HOST).setCounterRate(Counter.SYMBOL_ERROR, 1);
        fabric.network().dropRequests(request -> request.isPerfMgt() && OPTIONAL.contains(request.attribute()));
        collector.runSweeps(50);

        assertThat(gets(fabric, 0x15)).isEqualTo(2);
        assertThat(fabric.audit().count(Audit.Incident.REDIRECTED)).isEqualTo(1);
        List<Event.Kind> kinds = new ArrayList<>();
        history.events(EVER, event -> kinds.add(event.kind()));
        assertThat(kinds).contains(Event.Kind.REDIRECTED).doesNotContain(Event.Kind.NODE_SILENT);
        List<SweepInfo> sweeps = new ArrayList<>();
        history.sweeps(EVER, sweeps::add);
        assertThat(sweeps).allMatch(sweep -> sweep.portsFailed() == 0 && sweep.durationMicros() == 0);
        assertThat(sweeps.get(49).timeMs() - sweeps.get(0).timeMs()).isCloseTo(490_000, within(1L));
    }

    @Test
    void aDriverThatAnswersAnythingGivesNeitherTickNorDetails() {
        fabric.node(HDR_HOST.guid()).answerAnythingAsPortCounters();
        fabric.port(HDR_HOST).setCounterRate(Counter.SYMBOL_ERROR, 1);
        fabric.port(EDR_HOST).setCounterRate(Counter.SYMBOL_ERROR, 1);
        collector.runSweeps(5);

        assertThat(collector.details().tickByNode()).doesNotContainKey(HDR_HOST.guid());
        assertThat(collector.details().readings()).containsOnlyKeys(EDR_HOST);
    }

    @Test
    void detailsFromALidThatMovedAfterTheSweepAreThrownAway() {
        collector.runFor(Duration.ofSeconds(15));
        fabric.network().delay(Duration.ofMillis(5), Duration.ofMillis(5));
        fabric.add(HDR_HOST, Counter.RECEIVE_ERRORS, 7);
        collector.runSweeps(1);
        fabric.subnetManager().swapLids(fabric.port(HDR_HOST), fabric.port(EDR_HOST));
        collector.runFor(Duration.ofSeconds(5));

        assertThat(gets(fabric, 0x1F)).isEqualTo(1);
        assertThat(collector.details().readings()).isEmpty();
    }

    @Test
    void manySuspectsAreReadInTurnWithinTheBounds() {
        EmulatedFabric large = new EmulatedFabric(Blueprints.fatTree(6), 1, clock::nanoTime);
        large.network().delay(Duration.ofNanos(50_000), Duration.ofNanos(300_000));
        large.livePorts().forEach(port -> large.port(port).setCounterRate(Counter.SYMBOL_ERROR, 1));
        VirtualCollector busy = collect(large);
        busy.runFor(Duration.ofSeconds(15));

        assertThat(gets(large, 0x15)).isEqualTo(Prober.DETAIL_PORTS_PER_ROUND);

        busy.runSweeps(large.livePorts().size() / Prober.DETAIL_PORTS_PER_ROUND + 2);

        assertThat(busy.details().readings().keySet())
                .containsAll(large.livePorts().stream()
                        .filter(port -> port.number() != 0)
                        .toList());
        assertThat(large.audit().mostInFlightPerNode()).isLessThanOrEqualTo(CollectorSettings.DEFAULTS.nodeWindow());
    }

    private VirtualCollector collect(EmulatedFabric from) {
        return new VirtualCollector(CollectorSettings.DEFAULTS, from.attach(), history, shelf, clock);
    }

    private PortDetails details(PortKey port) {
        return collector.details().over(port, EVER).orElseThrow();
    }

    private static long gets(EmulatedFabric of, int attribute) {
        return of.audit().mads(Request.PERFMGT, attribute, Request.GET);
    }
}
