package org.fabtally.agent.query.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.collect.settings.ReadPolicy;
import org.fabtally.analysis.check.CheckSettings;
import org.fabtally.analysis.job.JobAnalysis;
import org.fabtally.analysis.job.JobReport;
import org.fabtally.analysis.job.JobReport.Verdict;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.emulator.demo.DemoCluster;
import org.fabtally.emulator.demo.Fault;
import org.fabtally.emulator.demo.Job;
import org.fabtally.emulator.demo.Shape;
import org.fabtally.model.Counter;
import org.fabtally.model.Node;
import org.fabtally.model.Topology;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.memory.MemoryHistory;
import org.fabtally.model.memory.MemoryShelf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EmulatedJobsTest {
    private static final long START_MS = 1_700_000_000_000L;
    private static final Shape SMALL = new Shape(3, 6, 1, 2);

    private final VirtualClock clock = new VirtualClock(START_MS);
    private final MemoryHistory history = new MemoryHistory();
    private final MemoryShelf shelf = new MemoryShelf();

    @ParameterizedTest
    @EnumSource(Fault.Kind.class)
    void eachFaultAloneAffectsTheDemosJobAndNotTheEarlierOne(Fault.Kind kind) {
        DemoCluster cluster = DemoCluster.of(kind.name().length(), SMALL, EnumSet.of(kind));
        collect(cluster.start(clock::nanoTime), DemoCluster.PAST);

        JobReport hurt = report(cluster.job());

        assertThat(hurt.verdict()).isEqualTo(Verdict.AFFECTED);
        assertThat(hurt.troubles())
                .singleElement()
                .satisfies(trouble -> assertThat(trouble.finding().concerns())
                        .contains(cluster.faults().get(0).port()));
        assertThat(report(cluster.earlierJob()).verdict()).isEqualTo(Verdict.NO_EVIDENCE);
    }

    @Test
    void onAHealthyClusterOtherHostsRebootsAreNoEvidence() {
        DemoCluster cluster = DemoCluster.of(1, SMALL, EnumSet.noneOf(Fault.Kind.class));
        collect(cluster.start(clock::nanoTime), DemoCluster.PAST);

        assertThat(report(cluster.job()).verdict()).isEqualTo(Verdict.NO_EVIDENCE);
        assertThat(report(cluster.job()).stragglers()).isEmpty();
    }

    @Test
    void theCoreOfAFatTreeCountsOnlyForAJobThatLeavesItsPod() {
        EmulatedFabric fabric = new EmulatedFabric(Blueprints.fatTree(6), 1, clock::nanoTime);
        fabric.livePorts().forEach(port -> fabric.port(port).setCounterRate(Counter.SYMBOL_ERROR, 100));
        collect(fabric, Duration.ofMinutes(10));
        Topology topology = history.topology();
        List<String> hosts = topology.nodes().stream()
                .filter(node -> !node.isSwitch())
                .map(Node::name)
                .sorted()
                .toList();

        // A host's cable, three uplinks for each leaf, and three more for each of a pod's three upper switches.
        assertThat(cablesOf(hosts.get(0), hosts.get(1))).isEqualTo(2 + 3);
        assertThat(cablesOf(hosts.get(0), hosts.get(3))).isEqualTo(2 + 2 * 3);
        assertThat(cablesOf(hosts.get(0), hosts.get(hosts.size() - 1))).isEqualTo(2 + 2 * 3 + 2 * 9);
    }

    private int cablesOf(String... hosts) {
        return report(new Job("", List.of(hosts), Duration.ZERO, Duration.ofMinutes(10)))
                .troubles()
                .size();
    }

    private void collect(EmulatedFabric fabric, Duration time) {
        CollectorSettings usual = CollectorSettings.DEFAULTS;
        CollectorSettings settings = new CollectorSettings(
                Duration.ofMinutes(2),
                usual.timeout(),
                2,
                128,
                4,
                4,
                0,
                64,
                false,
                usual.discovery(),
                usual.keys(),
                usual.names(),
                ReadPolicy.EVERYTHING);
        try (VirtualCollector collector = new VirtualCollector(settings, fabric.attach(), history, shelf, clock)) {
            collector.runFor(time);
        }
    }

    private JobReport report(Job job) {
        TimeRange range = new TimeRange(
                START_MS + job.from().toMillis(), START_MS + job.to().toMillis());
        return new JobAnalysis(history, range, CheckSettings.DEFAULTS.withRecordsOf(shelf)).report(job.hosts());
    }
}
