package org.fabtally.agent.check;

import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.fabtally.agent.collect.VirtualClock;
import org.fabtally.agent.collect.VirtualCollector;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.collect.settings.ReadPolicy;
import org.fabtally.analysis.check.Check;
import org.fabtally.analysis.check.CheckSettings;
import org.fabtally.analysis.check.End;
import org.fabtally.analysis.check.Finding;
import org.fabtally.analysis.check.Report;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.analysis.mark.Marks;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.EmulatedNode;
import org.fabtally.emulator.EmulatedPort;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.model.Counter;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.history.TimeRange;
import org.fabtally.model.memory.MemoryHistory;
import org.fabtally.model.memory.MemoryShelf;

/** An emulated fabric, the real collector in virtual time, and checks of what it recorded. */
final class Rig {
    static final long START_MS = 1_772_366_400_000L;

    final VirtualClock clock = new VirtualClock(START_MS);
    final MemoryHistory history = new MemoryHistory();
    final Marks marks = new Marks(new MemoryShelf());
    final EmulatedFabric fabric;
    Map<Counter, Long> thresholds = Map.of();

    private final VirtualCollector collector;

    Rig(Function<LongSupplier, EmulatedFabric> start, Duration unrecorded, Duration interval) {
        fabric = start.apply(clock::nanoTime);
        clock.advanceNanos(unrecorded.toNanos());
        // A cable that is down at discovery is not known to exist until the slow rotation here comes by.
        while (fabric.nodes().stream()
                .flatMap(node -> node.ports().stream())
                .anyMatch(port -> port.peer().isPresent() && !port.isUp())) {
            clock.advanceNanos(Duration.ofSeconds(10).toNanos());
        }
        CollectorSettings usual = CollectorSettings.DEFAULTS;
        CollectorSettings settings = new CollectorSettings(
                interval,
                usual.timeout(),
                usual.retries(),
                usual.window(),
                usual.nodeWindow(),
                usual.smpWindow(),
                0,
                128,
                false,
                usual.discovery(),
                usual.keys(),
                usual.names(),
                ReadPolicy.EVERYTHING);
        collector = new VirtualCollector(settings, fabric.attach(), history, clock);
    }

    /**
     * Swept every ten seconds: {@code leaf1} and {@code leaf2} have hosts {@code cn11} to {@code cn24} on ports 1 to 4,
     * and their ports 7 and 8 lead to {@code spine1} and {@code spine2}. The agent is on {@code cn11}.
     */
    static Rig small() {
        Blueprint.Builder plan = Blueprint.builder();
        for (int i = 1; i <= 2; i++) {
            plan.add(NodePlan.of(NodeType.SWITCH, 0x100L * i, "leaf" + i, 8));
            plan.add(NodePlan.of(NodeType.SWITCH, 0x1000L * i, "spine" + i, 8));
        }
        for (int leaf = 1; leaf <= 2; leaf++) {
            for (int slot = 1; slot <= 4; slot++) {
                long guid = 0x100L * leaf + 0x10L * slot;
                plan.add(NodePlan.of(NodeType.ADAPTER, guid, "cn" + leaf + slot, 1));
                plan.cable(0x100L * leaf, slot, guid, 1);
            }
            plan.cable(0x100L * leaf, 7, 0x1000, leaf);
            plan.cable(0x100L * leaf, 8, 0x2000, leaf);
        }
        plan.localPort(new PortKey(0x110, 1));
        return new Rig(nanos -> new EmulatedFabric(plan.build(), 1, nanos), Duration.ofDays(1), Duration.ofSeconds(10));
    }

    EmulatedNode node(String name) {
        return fabric.nodes().stream()
                .filter(node -> node.plan().description().equals(name))
                .findFirst()
                .orElseThrow();
    }

    EmulatedPort port(String name, int number) {
        return node(name).port(number);
    }

    Rig sweeps(int count) {
        collector.runSweeps(count);
        return this;
    }

    Rig minutes(int count) {
        collector.runFor(Duration.ofMinutes(count));
        return sweeps(1);
    }

    long nowMs() {
        return history.extent().orElseThrow().toMs() + 1000;
    }

    Check check() {
        CheckSettings usual = CheckSettings.DEFAULTS;
        return new Check(
                history,
                new CheckSettings(
                        thresholds,
                        usual.congestedShare(),
                        usual.rebootGrace(),
                        usual.assumedBytesPerTick(),
                        marks.all(),
                        collector.details()));
    }

    Report now() {
        return check().now(new TimeRange(nowMs() - 3_600_000, nowMs()));
    }

    Report sinceTheStart() {
        return check().over(new TimeRange(0, nowMs()));
    }

    Report nowAbout(String node) {
        BitSet ports = new BitSet();
        for (int id : history.topology().portIdsOf(node(node).guid())) {
            ports.set(id);
        }
        return now().about(ports);
    }

    Mark mark(Mark.Type type, EmulatedPort port, long untilMs) {
        return marks.add(type, List.of("a port"), Set.of(port.key()), nowMs(), untilMs, "ada", "");
    }

    /** Such as {@code critical errors leaf1:2 cn12:1}. */
    static List<String> brief(Report report) {
        return report.findings().stream().map(Rig::brief).toList();
    }

    private static String brief(Finding finding) {
        StringBuilder line = new StringBuilder(
                finding.severity().label() + " " + finding.kind().label());
        for (End end : finding.ends()) {
            line.append(' ').append(end.name()).append(':').append(end.key().number());
        }
        return line.toString();
    }
}
