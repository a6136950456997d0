package org.fabtally.bench.soak;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.EmulatedNode;
import org.fabtally.emulator.EmulatedPort;
import org.fabtally.emulator.blueprint.NodePlan;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;
import org.fabtally.model.PortKey;

/** The same kinds of fault in every period, each time in other places. All of them pass within their period. */
final class Faults {
    private static final int FLAPS = 3;

    private final EmulatedFabric fabric;
    private final Duration period;
    private final Random random;
    private final List<EmulatedNode> hosts = new ArrayList<>();
    private final List<EmulatedNode> switches = new ArrayList<>();
    private final Set<Long> zeroed = new HashSet<>();
    private int periods;
    private long lastNewGuid = 0x0002C90400000000L;

    Faults(EmulatedFabric fabric, Duration period, long seed) {
        this.fabric = fabric;
        this.period = period;
        this.random = new Random(seed);
        EmulatedPort local = fabric.port(fabric.localPort());
        long ownSwitch = local.peer().orElseThrow().key().guid();
        for (EmulatedNode node : fabric.nodes()) {
            if (node.guid() != local.key().guid() && node.guid() != ownSwitch) {
                (node.plan().isSwitch() ? switches : hosts).add(node);
            }
        }
    }

    /** They go on for as long as the fabric's clock does. */
    void start() {
        periods++;
        // What the emulator remembers would count as the agent's.
        fabric.audit().reset();
        spoilCable(switchPort());
        flap(switchPort());
        slowDown(any(hosts).port(1));
        congest(switchPort());
        EmulatedNode rebooted = any(hosts);
        zeroAt(20, rebooted.guid(), () -> rebooted.reboot(percent(8), percent(8)));
        EmulatedNode silent = any(periods % 4 == 0 ? switches : hosts);
        at(30, () -> silent.setSilence(EmulatedNode.Silence.PERFMGT));
        at(45, () -> silent.setSilence(EmulatedNode.Silence.NONE));
        EmulatedNode renamed = any(hosts);
        at(40, () -> renamed.rename(renamed.plan().description() + " image-" + periods));
        EmulatedPort cleared = switchPort();
        zeroAt(50, cleared.key().guid(), cleared::clearCounters);
        EmulatedPort moved = any(hosts).port(1);
        at(60, () -> fabric.subnetManager().setLid(moved, fabric.subnetManager().spareLid()));
        if (periods % 5 == 0) {
            EmulatedNode restarted = any(switches);
            zeroAt(65, restarted.guid(), () -> restarted.reboot(percent(10)));
        }
        if (periods % 7 == 0) {
            EmulatedPort manager = any(hosts).port(1);
            at(80, () -> fabric.subnetManager().moveTo(manager));
            at(95, () -> fabric.subnetManager().moveTo(fabric.port(fabric.localPort())));
        }
        fabric.after(period, this::start);
    }

    /** The nodes whose counters were zeroed since the last call. What they counted just before, nobody can read. */
    Set<Long> takeZeroed() {
        Set<Long> taken = Set.copyOf(zeroed);
        zeroed.clear();
        return taken;
    }

    /** Late in this period, a switch or an adapter gives its name and its cables to one with a new GUID. */
    void replace(boolean aSwitch) {
        List<EmulatedNode> kind = aSwitch ? switches : hosts;
        int index = random.nextInt(kind.size());
        at(97, () -> {
            EmulatedNode old = kind.get(index);
            NodePlan plan = old.plan();
            lastNewGuid += 4;
            EmulatedNode spare =
                    fabric.addNode(NodePlan.of(plan.type(), lastNewGuid, plan.description(), plan.portCount()));
            for (EmulatedPort port : old.ports()) {
                port.peer()
                        .ifPresent(peer -> fabric.connect(
                                new PortKey(spare.guid(), port.key().number()), peer.key(), port.rate()));
            }
            fabric.removeNode(old.guid());
            kind.set(index, spare);
        });
    }

    private void zeroAt(int percent, long guid, Runnable change) {
        at(percent, () -> {
            zeroed.add(guid);
            change.run();
        });
    }

    private void spoilCable(EmulatedPort port) {
        at(5, () -> setErrors(port, 20));
        at(55, () -> setErrors(port, 0));
    }

    private static void setErrors(EmulatedPort port, double perSecond) {
        port.setCounterRate(Counter.SYMBOL_ERROR, perSecond);
        port.setCounterRate(Counter.RECEIVE_ERRORS, perSecond / 10);
    }

    private void flap(EmulatedPort port) {
        for (int i = 0; i < FLAPS; i++) {
            at(10 + 15 * i, port::pullCable);
            at(16 + 15 * i, port::restoreCable);
        }
    }

    private void slowDown(EmulatedPort port) {
        LinkRate rate = port.rate();
        at(25, () -> port.setLinkRate(new LinkRate(1, rate.speed())));
        at(70, () -> port.setLinkRate(rate));
    }

    private void congest(EmulatedPort port) {
        at(15, () -> port.setWaitShare(0.6));
        at(75, () -> port.setWaitShare(0));
    }

    private EmulatedPort switchPort() {
        return any(any(switches).ports().stream()
                .filter(port -> port.peer().isPresent())
                .toList());
    }

    private <T> T any(List<T> all) {
        return all.get(random.nextInt(all.size()));
    }

    private void at(int percent, Runnable change) {
        fabric.after(percent(percent), change);
    }

    private Duration percent(int percent) {
        return period.multipliedBy(percent).dividedBy(100);
    }
}
