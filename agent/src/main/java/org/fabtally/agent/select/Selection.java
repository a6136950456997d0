package org.fabtally.agent.select;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.fabtally.agent.text.Spelling;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Topology;
import org.fabtally.model.history.History;
import org.fabtally.model.history.TimeRange;

/**
 * The ports that selectors name.
 *
 * @param ports ids in the newest topology, so a port may be one that the range's topologies lack
 * @param unmatched members of host lists that name nothing, where others in the list did
 */
public record Selection(BitSet ports, List<String> unmatched) {
    /**
     * No selectors mean every port. Names, LIDs and partitions count if they held at any time in the range; failing
     * that, today's are tried, so that a node's new name finds its past.
     */
    public static Selection of(List<String> selectors, History history, TimeRange range) {
        BitSet ports = new BitSet();
        if (selectors.isEmpty()) {
            ports.set(0, history.topology().portCount());
            return new Selection(ports, List.of());
        }
        Topology atStart = history.topologyAt(range.fromMs());
        var changes = history.topologyChanges(range);
        Topology newest = history.topology();
        Matching then = new Matching(newest, atStart, changes);
        Matching today = new Matching(newest, newest, List.of());
        List<String> unmatched = new ArrayList<>();
        for (String selector : selectors) {
            Selection found = then.match(selector);
            found = found.ports.isEmpty() ? today.match(selector) : found;
            if (found.ports.isEmpty()) {
                throw new FabtallyException(
                        "No port matches %s. %s".formatted(Spelling.quote(selector), today.adviceFor(selector)));
            }
            ports.or(found.ports);
            unmatched.addAll(found.unmatched);
        }
        return new Selection(ports, unmatched);
    }
}
