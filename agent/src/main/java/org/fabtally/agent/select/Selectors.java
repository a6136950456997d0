package org.fabtally.agent.select;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.fabtally.agent.text.Spelling;
import org.fabtally.analysis.group.Group;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Topology;
import org.fabtally.model.history.History;
import org.fabtally.model.history.TimeRange;

/** Resolves selectors and groups for one query. */
public final class Selectors {
    private final Matching then;
    private final Matching today;
    private final int portCount;

    private Selectors(Matching then, Matching today, int portCount) {
        this.then = then;
        this.today = today;
        this.portCount = portCount;
    }

    /**
     * Names, LIDs and partitions count if they held at any time in the range; failing that, today's are tried, so that
     * a node's new name finds its past.
     *
     * @param groups the site's own, by name
     */
    public static Selectors over(History history, TimeRange range, Supplier<Map<String, List<String>>> groups) {
        Topology atStart = history.topologyAt(range.fromMs());
        var changes = history.topologyChanges(range);
        Topology newest = history.topology();
        return new Selectors(
                new Matching(newest, atStart, changes, groups),
                new Matching(newest, newest, List.of(), groups),
                newest.portCount());
    }

    /** Knows only this topology, as a frozen image does. */
    public static Selectors in(Topology topology, Supplier<Map<String, List<String>>> groups) {
        Matching only = new Matching(topology, topology, List.of(), groups);
        return new Selectors(only, only, topology.portCount());
    }

    /** No selectors mean every port. */
    public Selection select(List<String> selectors) {
        BitSet ports = new BitSet();
        ports.set(0, selectors.isEmpty() ? portCount : 0);
        List<String> unmatched = new ArrayList<>();
        for (String selector : selectors) {
            Selection found = then.match(selector);
            found = found.ports().isEmpty() ? today.match(selector) : found;
            if (found.ports().isEmpty()) {
                throw new FabtallyException(
                        "No port matches %s. %s".formatted(Spelling.quote(selector), today.adviceFor(selector)));
            }
            ports.or(found.ports());
            unmatched.addAll(found.unmatched());
        }
        return new Selection(ports, unmatched);
    }

    /** It may have no ports. */
    public Group group(String name) {
        return then.groups().named(name);
    }

    public List<Group> groups() {
        return then.groups().all();
    }
}
