package org.fabtally.agent.collect.detail;

import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.agrona.DirectBuffer;
import org.fabtally.agent.collect.plan.Offers;
import org.fabtally.agent.collect.plan.Offers.Candour;
import org.fabtally.agent.collect.plan.PerfCall;
import org.fabtally.agent.collect.plan.Target;
import org.fabtally.analysis.wait.Detail;
import org.fabtally.analysis.wait.DetailReading;
import org.fabtally.model.Port;
import org.fabtally.model.Speed;
import org.fabtally.transport.mad.Mad;
import org.fabtally.transport.mad.OptionalCounters;
import org.fabtally.transport.mad.PerfMgt.Attribute;
import org.jspecify.annotations.Nullable;

/** Asks one port for its node's tick and, if it is a suspect, for each detail attribute in turn. Only ever Gets. */
final class Probe extends PerfCall {
    private static final Map<Attribute, Detail.Group> GROUPS = new EnumMap<>(Attribute.class);

    static {
        for (Detail.Group group : Detail.Group.values()) {
            GROUPS.put(
                    Stream.of(Attribute.values())
                            .filter(attribute -> attribute.id() == group.attributeId())
                            .findFirst()
                            .orElseThrow(),
                    group);
        }
    }

    private final Prober prober;
    private final Offers offers;
    private final Port port;
    private final long sweepTimeMs;
    private final Runnable done;
    private final ArrayDeque<Attribute> unasked = new ArrayDeque<>(List.of(Attribute.PORT_SAMPLES_CONTROL));
    private final Map<Detail, Long> values = new EnumMap<>(Detail.class);
    private final Set<Detail> saturated = EnumSet.noneOf(Detail.class);
    private Attribute asking = Attribute.PORT_SAMPLES_CONTROL;
    private @Nullable Integer tick;

    Probe(Prober prober, Target target, int portId, boolean withDetails, long sweepTimeMs, Runnable done) {
        super(prober.fabric, target);
        this.prober = prober;
        this.sweepTimeMs = sweepTimeMs;
        this.done = done;
        offers = target.offers;
        port = fabric.plan().topology().port(portId);
        aim(target, portId);
        if (withDetails) {
            unasked.addAll(GROUPS.keySet());
        }
    }

    void askNext() {
        while (!unasked.isEmpty() && prober.mayAsk(target, sweepTimeMs)) {
            asking = unasked.remove();
            if (prober.mayAsk(target, asking) && (asking == Attribute.PORT_SAMPLES_CONTROL || isWorthAsking())) {
                get(asking);
                return;
            }
        }
        finish();
    }

    private boolean isWorthAsking() {
        // The drivers that answer anything are known not to claim PortXmitWait.
        boolean believable =
                offers.candour == Candour.CANDID || (offers.candour == Candour.UNKNOWN && Prober.countsWait(target));
        return believable
                && (asking != Attribute.PORT_EXTENDED_SPEEDS_COUNTERS
                        || port.rate().speed().compareTo(Speed.FDR) >= 0);
    }

    @Override
    public void onData(Attribute answered, DirectBuffer buffer, int at) {
        offers.onAnswered(answered);
        Detail.Group group = GROUPS.get(answered);
        if (group == null) {
            OptionalInt given = OptionalCounters.tick(buffer, at);
            offers.candour = given.isPresent() ? Candour.CANDID : Candour.ANSWERS_ANYTHING;
            tick = given.isPresent() ? given.getAsInt() : null;
        } else {
            List<Detail> details = group.details();
            List<OptionalCounters.Value> read = OptionalCounters.read(answered, buffer, at);
            for (int i = 0; i < read.size(); i++) {
                values.put(details.get(i), read.get(i).count());
                if (read.get(i).saturated()) {
                    saturated.add(details.get(i));
                }
            }
        }
        askNext();
    }

    @Override
    public void onRefused(Attribute asked, int status) {
        if (!Mad.meansUnsupported(status)) {
            onSilence();
            return;
        }
        offers.onUnsupported(asked);
        if (asked == Attribute.PORT_SAMPLES_CONTROL) {
            offers.candour = Candour.CANDID;
        }
        askNext();
    }

    @Override
    public void onSilence() {
        offers.onUnanswered(asking, fabric.dispatcher().nowNanos());
        askNext();
    }

    /** A reply carries no GUID, and no later sweep would notice that these came from another node. */
    private void finish() {
        if (tick == null && values.isEmpty()) {
            done.run();
            return;
        }
        fabric.discovery().confirm(target.holder, target.lid, holdsLid -> {
            if (holdsLid) {
                DetailReading reading = values.isEmpty() ? null : new DetailReading(sweepTimeMs, values, saturated);
                prober.desk.put(port.key(), tick, reading);
            } else {
                offers.candour = Candour.UNKNOWN;
                offers.onUnanswered(
                        Attribute.PORT_SAMPLES_CONTROL, fabric.dispatcher().nowNanos());
            }
            done.run();
        });
    }
}
