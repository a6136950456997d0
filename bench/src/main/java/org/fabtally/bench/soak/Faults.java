package org.fabtally.bench.soak;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.EmulatedNode;
import org.fabtally.emulator.EmulatedPort;
import org.fabtally.model.Counter;
import org.fabtally.model.LinkRate;

/** The same kinds of fault in every period, each time in other places. All of them pass within their period. */
final class Faults {
    private static final int FLAPS = 3;

    private final EmulatedFabric fabric;
    private final Duration period;
    private final Random random;
    private final List<EmulatedNode> hosts = new ArrayList<>();
    private final List<EmulatedNode> switches = new ArrayList<>();
    private int periods;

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
        at(20, () -> rebooted.reboot(percent(8), percent(8)));
        EmulatedNode silent = any(periods % 4 == 0 ? switches : hosts);
        at(30, () -> silent.setSilence(EmulatedNode.Silence.PERFMGT));
        at(45, () -> silent.setSilence(EmulatedNode.Silence.NONE));
        EmulatedNode renamed = any(hosts);
        at(40, () -> renamed.rename(renamed.plan().description() + " image-" + periods));
        EmulatedPort cleared = switchPort();
        at(50, cleared::clearCounters);
        EmulatedPort moved = any(hosts).port(1);
        at(60, () -> fabric.subnetManager().setLid(moved, fabric.subnetManager().spareLid()));
        if (periods % 5 == 0) {
            EmulatedNode restarted = any(switches);
            at(65, () -> restarted.reboot(percent(10)));
        }
        if (periods % 7 == 0) {
            EmulatedPort manager = any(hosts).port(1);
            at(80, () -> fabric.subnetManager().moveTo(manager));
            at(95, () -> fabric.subnetManager().moveTo(fabric.port(fabric.localPort())));
        }
        fabric.after(period, this::start);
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
