package org.fabtally.agent.collect.loop;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.fabtally.agent.collect.clear.ClearOutcome;
import org.fabtally.agent.collect.discovery.FabricMap;
import org.fabtally.agent.collect.discovery.TopologyEvents;
import org.fabtally.agent.collect.discovery.TopologyMerge;
import org.fabtally.agent.collect.plan.Redirection;
import org.fabtally.agent.collect.plan.Redirections;
import org.fabtally.agent.collect.request.EventSink;
import org.fabtally.agent.collect.settings.NodeNames;
import org.fabtally.agent.collect.sweep.SweepCycle;
import org.fabtally.agent.collect.tally.Tally;
import org.fabtally.agent.collect.tally.TallyRing;
import org.fabtally.model.Event;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;

/** Passes on what the loop learns besides readings: the topology, events, redirections and clears. Loop thread only. */
public final class TallyFeed implements EventSink {
    private final TallyRing ring;
    private final StoredClock clock;
    private final Supplier<NodeNames> names;
    private final Redirections redirections;
    private List<Event> events = new ArrayList<>();
    private Topology topology;
    private NodeNames namesApplied;

    public TallyFeed(
            TallyRing ring,
            StoredClock clock,
            Supplier<NodeNames> names,
            Topology topology,
            Redirections redirections) {
        this.ring = ring;
        this.clock = clock;
        this.names = names;
        this.namesApplied = names.get();
        this.topology = topology;
        this.redirections = redirections;
    }

    /** As last passed on. */
    Topology topology() {
        return topology;
    }

    Redirections redirections() {
        return redirections;
    }

    @Override
    public void report(Event.Kind kind, long guid, int port, String text) {
        events.add(new Event(clock.nowMs(), kind, guid, port, text));
    }

    /**
     * Only between sweeps.
     *
     * @param whole whether the map is new
     */
    void passTopology(FabricMap map, boolean whole, SweepCycle cycle) {
        NodeNames now = names.get();
        boolean renames = !now.equals(namesApplied);
        namesApplied = now;
        TopologyChange change = TopologyMerge.take(map, topology, now, whole || renames, clock.nowMs());
        if (change != null) {
            Topology after = topology.apply(change);
            TopologyEvents.report(topology, change, after, this);
            cycle.follow(change, after);
            topology = after;
            ring.putCall(tally -> tally.follow(change, after));
        }
    }

    /** Only between sweeps. */
    void passClears(SweepCycle cycle) {
        Map<Integer, ClearOutcome> outcomes = cycle.takeClearOutcomes();
        if (!outcomes.isEmpty()) {
            ring.putCall(tally -> tally.addClears(outcomes));
        }
    }

    boolean hasEvents() {
        return !events.isEmpty();
    }

    /** Passes on the events and redirections that have gathered, and then makes a call. */
    void passRestAnd(Consumer<Tally> then) {
        List<Event> happened = events;
        events = new ArrayList<>();
        Map<Integer, Optional<Redirection>> redirected = redirections.takeChanges();
        ring.putCall(tally -> {
            tally.addEvents(happened);
            tally.addRedirections(redirected);
            then.accept(tally);
        });
    }
}
