package org.fabtally.agent.standby;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.collect.election.Role;
import org.fabtally.agent.collect.election.Strictness;
import org.fabtally.emulator.Capabilities;
import org.fabtally.emulator.Request;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.Counter;
import org.fabtally.model.PortKey;
import org.fabtally.model.memory.MemoryHistory;
import org.fabtally.transport.mad.ServiceRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rule of master and standby by itself, in virtual time. */
class GroupRulesTest {
    private GroupSimulation sim;
    private Host first;
    private Host second;
    private Host third;
    private PortKey erring;

    @BeforeEach
    void build(@TempDir Path folder) {
        use(new GroupSimulation(folder, Blueprints.fatTree(4), 1));
    }

    private void use(GroupSimulation built) {
        sim = built;
        first = sim.hosts.get(0);
        second = sim.hosts.get(1);
        third = sim.hosts.get(2);
        erring = sim.fabric.localPort();
    }

    @AfterEach
    void close() {
        sim.close();
    }

    @Test
    void theHighestPriorityWinsThenTheLowestGuidAndAReturningAgentStandsBy() {
        second.priority = 4;
        third.priority = 4;
        sim.hosts.forEach(Host::start);
        sim.runLeases(3);
        assertThat(sim.master()).isSameAs(second);

        second.kill();
        sim.runLeases(2);
        assertThat(sim.master()).isSameAs(third);

        second.start();
        sim.runLeases(3);
        assertThat(sim.master()).isSameAs(third);
        assertThat(second.member.status().refusal()).get().asString().contains("standby", "--server " + third.url());
        assertThat(sim.hasOverlapped).isFalse();
        sim.assertExactOrFlagged();
        sim.assertAllHoldTheSame();
    }

    @Test
    void withoutElevationABetterAgentTakesOverOnlyOnceItHasCaughtUp() {
        first.elevatedPriority = 0;
        second.priority = 9;
        first.start();
        sim.runLeases(5);
        second.starved = true;
        second.start();
        sim.runLeases(3);
        assertThat(sim.master()).isSameAs(first);
        assertThat(second.member.status().trouble()).contains("catching up");

        long firstMs = first.store.extent().orElseThrow().fromMs();
        second.starved = false;
        sim.runLeases(1);
        assertThat(sim.master()).isSameAs(second);
        assertThat(second.store.extent().orElseThrow().fromMs()).isEqualTo(firstMs);
        assertThat(sim.hasOverlapped).isFalse();
    }

    @Test
    void aBetterAgentWithAShorterHistoryCopiesTheLongerOneFirst() {
        third.start();
        sim.runLeases(5);
        long firstMs = third.store.extent().orElseThrow().fromMs();
        third.stop();

        sim.hosts.forEach(Host::start);
        sim.runLeases(1);

        assertThat(sim.master()).isSameAs(first);
        assertThat(first.store.extent().orElseThrow().fromMs()).isEqualTo(firstMs);
    }

    @Test
    void aTakeoverInTheMiddleOfCatchingUpKeepsTheTotalsAndTheMarks() {
        sim.clears = true;
        sim.fabric.setCapabilities(Capabilities.EXTENDED);
        first.windowSweeps = 1;
        first.start();
        // The lineage, two stretches of 64 windows, and no more.
        second.parcelsLeft = 3;
        sim.runLeases(130);
        sim.fabric.add(erring, Counter.SYMBOL_ERROR, 60_000);
        sim.runLeases(3);
        assertThat(sim.fabric.audit().clears())
                .anyMatch(clear -> clear.counters().contains(Counter.SYMBOL_ERROR));
        first.store.shelf().put("mark", new byte[] {1});
        first.store.settle();
        second.start();
        sim.runLeases(1);
        assertThat(second.member.status().trouble()).contains("catching up");
        assertThat(symbolErrorsOn(second)).isZero();

        first.discard();
        sim.fabric.add(erring, Counter.SYMBOL_ERROR, 7);
        sim.runLeases(3);

        assertThat(symbolErrorsOn(sim.master())).isEqualTo(60_007);
        sim.assertExactOrFlagged();
        assertThat(second.store.shelf().get("mark")).isPresent();
        List<String> events = new ArrayList<>();
        second.store.events(GroupSimulation.ALWAYS, event -> events.add(event.text()));
        assertThat(events).anyMatch(text -> text.contains("still catching up"));
    }

    @Test
    void aMasterWhoseDiskIsFullHandsOver() {
        sim.hosts.subList(0, 2).forEach(Host::start);
        sim.runLeases(3);
        sim.hosts.subList(0, 2).forEach(Host::kill);
        first.diskIsFull = true;
        first.start();
        sim.runLeases(2);
        assertThat(sim.master()).isSameAs(first);

        second.start();
        sim.runLeases(2);
        assertThat(sim.master()).isSameAs(second);
        assertThat(first.member.status().trouble()).contains("Free some space");
    }

    @Test
    void agentsOnOmniPathElectClearAndTakeOverAlike(@TempDir Path folder) {
        use(new GroupSimulation(folder, Blueprints.fatTree(4).asOmniPath(), 1));
        sim.clears = true;
        startAll();
        sim.fabric.add(erring, Counter.UNCORRECTABLE_ERRORS, 200);
        sim.runLeases(2);
        assertThat(first.clearsSent).isPositive();

        first.kill();
        sim.fabric.add(erring, Counter.UNCORRECTABLE_ERRORS, 100);
        sim.runLeases(2);
        assertThat(sim.master()).isSameAs(second);
        first.start();
        sim.assertExactOrFlagged();
        sim.assertAllHoldTheSame();
        assertThat(totalOn(first, Counter.UNCORRECTABLE_ERRORS)).isEqualTo(300);
    }

    @Test
    void aMasterThatStopsIsReplacedAtOnce() {
        startAll();
        first.stop();
        sim.runFor(Duration.ofSeconds(3));
        assertThat(sim.master()).isSameAs(second);
        assertThat(sim.fabric.audit().mads(Request.SA, ServiceRecord.ATTRIBUTE, 0x15))
                .isOne();
    }

    @Test
    void aClearWaitsForEachLiveStandbyButNotForADeadOne() {
        startAllClearing();
        third.starved = true;
        sim.runLeases(1);
        sim.fabric.add(erring, Counter.SYMBOL_ERROR, 60_000);
        sim.runLeases(3);
        assertThat(first.clearsSent).isZero();
        assertThat(first.member.status().clearsWait()).contains(third.url(), "behind");
        assertThat(first.collector.status().counts().get("clears_withheld")).isPositive();

        third.kill();
        sim.runLeases(3);
        assertThat(first.clearsSent).isOne();

        first.kill();
        sim.fabric.add(erring, Counter.SYMBOL_ERROR, 7);
        sim.runLeases(3);
        assertThat(symbolErrorsOn(second)).isEqualTo(60_007);
    }

    @Test
    void anAbsentSaStopsNobodyButStopsClears() {
        sim.clears = true;
        sim.fabric.setCapabilities(Capabilities.EXTENDED);
        sim.fabric.stopTraffic();
        sim.fabric.subnetManager().stop();
        sim.fabric.add(erring, Counter.SYMBOL_ERROR, 60_000);
        startAll();
        assertThat(first.member.status().clearsWait()).contains("does not answer");

        first.kill();
        sim.runLeases(2);
        assertThat(sim.master()).isSameAs(second);
        assertThat(sim.fabric.audit().clears()).isEmpty();

        sim.fabric.subnetManager().moveTo(sim.fabric.port(third.port));
        sim.runLeases(3);
        assertThat(second.clearsSent).isOne();
        assertThat(sim.hasOverlapped).isFalse();
    }

    @Test
    void anSmThatRestartsWithNoRecordsCausesNoTakeoverEvenWithoutTheNetwork() {
        startAll();
        sim.hosts.forEach(host -> host.offTheNetwork = true);
        for (int restart = 0; restart < 10; restart++) {
            sim.fabric.subnetManager().moveTo(sim.fabric.port(sim.hosts.get(restart % 3).port));
            sim.runFor(Duration.ofMillis(4300));
        }
        assertThat(sim.master()).isSameAs(first);
        assertThat(sim.hasOverlapped).isFalse();
    }

    @Test
    void aMasterThatWasCutOffClearsNothingAndThenDropsWhatItRecorded() {
        startAllClearing();
        first.deafToTheSa = true;
        first.offTheNetwork = true;
        sim.runLeases(1);
        sim.fabric.add(erring, Counter.SYMBOL_ERROR, 60_000);
        sim.runLeases(5);
        assertThat(sim.collectors()).containsExactly(first, second);
        assertThat(first.clearsSent).isZero();

        first.deafToTheSa = false;
        first.offTheNetwork = false;
        sim.runLeases(2);
        assertThat(sim.master()).isSameAs(second);
        assertThat(symbolErrorsOn(first)).isEqualTo(60_000);
        sim.assertAllHoldTheSame();
    }

    @Test
    void aStandbyThatWasFrozenDoesNotTakeOverOnWaking() {
        startAll();
        second.frozen = true;
        sim.runLeases(5);
        second.frozen = false;
        sim.runLeases(2);
        assertThat(sim.hasOverlapped).isFalse();
        sim.assertAllHoldTheSame();
    }

    @Test
    void aMasterThatIsNotConfiguredIsNotFollowedButStopsClears() {
        sim.clears = true;
        sim.fabric.setCapabilities(Capabilities.EXTENDED);
        sim.fabric.stopTraffic();
        first.priority = 15;
        sim.members.retainAll(List.of(first));
        first.start();
        sim.members.set(0, second);
        second.start();
        sim.members.clear();
        sim.runLeases(2);
        sim.fabric.add(erring, Counter.SYMBOL_ERROR, 60_000);
        sim.runLeases(3);

        assertThat(sim.collectors()).containsExactly(first, second);
        assertThat(second.member.status().clearsWait()).contains("Another agent is registered as master");
        assertThat(sim.fabric.audit().clears()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"OFF, STANDBY, false", "WARN, STANDBY, true", "STRICT, INACTIVE, true"})
    void settingsThatDifferAreIgnoredNamedOrMakeTheStandbyInactive(Strictness level, Role role, boolean named) {
        first.strictness = level;
        second.strictness = Strictness.OFF;
        second.agreed.put("interval", "1s");
        second.agreed.put("groups.io", "oss*");
        first.start();
        second.start();
        sim.runLeases(3);

        assertThat(second.role()).isEqualTo(role);
        assertThat(first.member.status().peers().get(0).differences())
                .isEqualTo(
                        named
                                ? List.of("groups.io is unset here and oss* there", "interval is 10s here and 1s there")
                                : List.of());
        assertThat(second.member.status().peers().get(0).differences()).hasSize(named ? 2 : 0);

        first.kill();
        sim.runLeases(2);
        assertThat(second.collects()).isEqualTo(role == Role.STANDBY);

        second.agreed.put("interval", "10s");
        sim.runLeases(1);
        assertThat(second.collects()).as("only a copy can carry on").isEqualTo(role == Role.STANDBY);
        assertThat(second.role()).isNotEqualTo(Role.INACTIVE);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void anEmptyCopyOrOneWithADamagedPreviewWaitsForTheMaster(int parcels) throws IOException {
        first.windowSweeps = 1;
        first.start();
        second.parcelsLeft = parcels;
        sim.runLeases(parcels == 0 ? 1 : 68);
        sim.fabric.add(erring, Counter.SYMBOL_ERROR, 9);
        sim.runLeases(2);
        first.store.settle();
        second.start();
        sim.runLeases(1);
        if (parcels > 0) {
            Files.write(second.directory().resolve("preview"), new byte[0], StandardOpenOption.TRUNCATE_EXISTING);
        }

        first.discard();
        sim.runLeases(4);
        assertThat(sim.collectors()).isEmpty();
        assertThat(second.member.status().trouble()).contains("does not take over");

        second.parcelsLeft = Integer.MAX_VALUE;
        second.starved = false;
        first.start();
        sim.runLeases(4);
        first.stop();
        sim.runLeases(2);
        assertThat(symbolErrorsOn(sim.master())).isEqualTo(9);
    }

    @Test
    void anAgentWithoutPeersWritesNothingToTheSa() {
        VirtualCollector alone =
                new VirtualCollector(sim.collecting(), sim.fabric.attach(), new MemoryHistory(), sim.clock);
        alone.runSweeps(3);
        assertThat(sim.fabric.audit().mads(Request.SA)).isZero();
    }

    private void startAll() {
        sim.hosts.forEach(Host::start);
        sim.runLeases(3);
        assertThat(sim.master()).isSameAs(first);
    }

    private void startAllClearing() {
        sim.clears = true;
        sim.fabric.setCapabilities(Capabilities.EXTENDED);
        sim.fabric.stopTraffic();
        startAll();
    }

    private long symbolErrorsOn(Host host) {
        return totalOn(host, Counter.SYMBOL_ERROR);
    }

    private long totalOn(Host host, Counter counter) {
        return host.store.resumption().lastSweep().total(host.store.topology().idOf(erring), counter);
    }
}
