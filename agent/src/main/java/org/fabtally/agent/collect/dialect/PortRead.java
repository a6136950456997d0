package org.fabtally.agent.collect.dialect;

import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.fabtally.agent.collect.plan.Fabric;
import org.fabtally.agent.collect.plan.Offers;
import org.fabtally.agent.collect.plan.PerfCall;
import org.fabtally.agent.collect.plan.Target;
import org.fabtally.agent.collect.read.Read;
import org.fabtally.agent.collect.read.Sweeper;
import org.fabtally.model.PortKey;
import org.fabtally.transport.mad.CounterSources;
import org.fabtally.transport.mad.Mad;
import org.fabtally.transport.mad.PerfMgt.Attribute;

/** Reads one port: its node's capabilities if they are not known, then one attribute or two. Pooled. */
final class PortRead extends PerfCall implements Read {
    private static final Target UNUSED = new Target(new PortKey(0, 0), 0);

    private final Sweeper sweeper;
    private final UnsafeBuffer firstHalf = new UnsafeBuffer(new byte[Attribute.PORT_COUNTERS_EXTENDED.bytes()]);
    private CounterSources sources = CounterSources.BASIC;
    private long firstHalfNanos;
    private int tries;

    PortRead(Fabric fabric, Sweeper sweeper) {
        super(fabric, UNUSED);
        this.sweeper = sweeper;
    }

    @Override
    public Target target() {
        return target;
    }

    @Override
    public int portId() {
        return portId;
    }

    @Override
    public int tries() {
        return tries;
    }

    @Override
    public long askedNanos() {
        return sentNanos();
    }

    @Override
    public void start(Target newTarget, int work) {
        aim(newTarget, Target.portIdOf(work));
        tries = Target.triesOf(work);
        CounterSources known = newTarget.sources;
        if (known == null && fabric.policy().get().asksCapabilities()) {
            get(Attribute.CLASS_PORT_INFO);
        } else {
            readCounters(known == null ? CounterSources.BASIC : known);
        }
    }

    private void readCounters(CounterSources ofNode) {
        sources = sweeper.refusesExtended(portId) ? ofNode.withoutExtended() : ofNode;
        get(sources.extended() != 0 ? Attribute.PORT_COUNTERS_EXTENDED : Attribute.PORT_COUNTERS);
    }

    @Override
    public void onData(Attribute answered, DirectBuffer buffer, int at) {
        sweeper.onHeard(this);
        switch (answered) {
            case CLASS_PORT_INFO -> adopt(CounterSources.fromClassPortInfo(buffer, at));
            case PORT_COUNTERS_EXTENDED -> {
                if (sources.narrow() == 0) {
                    sweeper.onRead(this, sources, sentNanos(), buffer, at, buffer, at);
                } else {
                    firstHalf.putBytes(0, buffer, at, firstHalf.capacity());
                    firstHalfNanos = sentNanos();
                    get(Attribute.PORT_COUNTERS);
                }
            }
            case PORT_COUNTERS -> {
                // A reading is timed by its traffic counters, since rates are taken from them.
                long nanos = sources.extended() == 0 ? sentNanos() : firstHalfNanos;
                sweeper.onRead(this, sources, nanos, firstHalf, 0, buffer, at);
            }
            default -> throw new IllegalStateException(answered + " was never asked for");
        }
    }

    private void adopt(CounterSources ofNode) {
        target.sources = ofNode;
        target.offers = new Offers();
        sweeper.onCapabilities(target);
        readCounters(ofNode);
    }

    @Override
    public void onRefused(Attribute asked, int status) {
        sweeper.onHeard(this);
        boolean unsupported = Mad.meansUnsupported(status);
        if (unsupported && asked == Attribute.CLASS_PORT_INFO) {
            adopt(CounterSources.BASIC);
        } else if (unsupported && asked == Attribute.PORT_COUNTERS_EXTENDED) {
            sweeper.noteRefusesExtended(portId);
            readCounters(sources);
        } else {
            sweeper.noteRefusal(target, portId, status);
            fabric.plan().onAnswered(portId);
            sweeper.onAnswered(this);
        }
    }

    @Override
    public void onSilence() {
        sweeper.onTimeout(this);
    }
}
