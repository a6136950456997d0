package org.fabtally.analysis.group;

import java.util.BitSet;
import org.fabtally.analysis.score.Activity;
import org.fabtally.model.Topology;

/**
 * A group's live ports. One is internal if its far end is a member too, or it has none, and otherwise external.
 *
 * @param facing the far ends of the external ones
 */
public record Members(BitSet internal, BitSet external, BitSet facing) {
    /** The three ways that traffic goes. A port's traffic is what it sends. */
    public enum Direction {
        INTERNAL,
        SEND,
        RECEIVE
    }

    public static Members of(Group group, Activity activity) {
        Topology topology = activity.topology();
        Members members = new Members(new BitSet(), new BitSet(), new BitSet());
        group.ports().stream()
                .filter(id -> id < topology.portCount() && activity.isLive(id))
                .forEach(id -> {
                    int peerId = topology.peerIdOf(id);
                    if (peerId == Topology.NO_PORT || group.ports().get(peerId)) {
                        members.internal.set(id);
                    } else {
                        members.external.set(id);
                        members.facing.set(peerId);
                    }
                });
        return members;
    }

    public BitSet all() {
        BitSet all = (BitSet) internal.clone();
        all.or(external);
        return all;
    }

    public BitSet senders(Direction direction) {
        return switch (direction) {
            case INTERNAL -> internal;
            case SEND -> external;
            case RECEIVE -> facing;
        };
    }
}
