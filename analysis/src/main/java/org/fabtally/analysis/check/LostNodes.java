package org.fabtally.analysis.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.fabtally.model.Guids;
import org.fabtally.model.Node;
import org.fabtally.model.Topology;

/** Switches that discovery no longer reaches. Each is one finding, with its cables and all that was behind it. */
final class LostNodes {
    private final Scene scene;
    private final Set<Long> explained = new HashSet<>();

    LostNodes(Scene scene) {
        this.scene = scene;
    }

    /** Only after {@link #find}. */
    boolean explains(Cable cable) {
        return explained.contains(scene.guidOf(cable.a()))
                || (cable.hasFarEnd() && explained.contains(scene.guidOf(cable.b())));
    }

    void find(Sheet sheet) {
        for (Node node : scene.topology.nodes()) {
            if (node.isSwitch() && !node.seen() && !explained.contains(node.guid())) {
                describeIsland(islandOf(node), sheet);
            }
            if (node.isSwitch() && node.seen() && scene.withEnded) {
                findEndedAbsence(node, sheet);
            }
        }
    }

    private List<Node> islandOf(Node start) {
        List<Node> island = new ArrayList<>(List.of(start));
        explained.add(start.guid());
        for (int i = 0; i < island.size(); i++) {
            for (int peerId : farEndsOf(island.get(i))) {
                Node next = scene.topology.node(scene.guidOf(peerId));
                if (next != null && !next.seen() && explained.add(next.guid())) {
                    island.add(next);
                }
            }
        }
        return island;
    }

    private List<Integer> farEndsOf(Node node) {
        List<Integer> farEnds = new ArrayList<>();
        for (int id : scene.topology.portIdsOf(node.guid())) {
            if (scene.peerOf(id) != Topology.NO_PORT) {
                farEnds.add(scene.peerOf(id));
            }
        }
        return farEnds;
    }

    /** The ports that can still be seen and that lead to this node. */
    private List<Integer> shoreOf(Node node) {
        return farEndsOf(node).stream()
                .filter(id -> scene.isSeen(scene.guidOf(id)))
                .toList();
    }

    private void describeIsland(List<Node> island, Sheet sheet) {
        List<Integer> shore =
                island.stream().flatMap(node -> shoreOf(node).stream()).toList();
        if (shore.isEmpty()) {
            // Every cable that led there now leads elsewhere: it was replaced.
            return;
        }
        Node head = island.stream()
                .filter(Node::isSwitch)
                .max(Comparator.comparingInt(node -> shoreOf(node).size()))
                .orElseThrow();
        String name = scene.topology.nameOf(head.guid());
        long down = shore.stream().filter(id -> scene.port(id).state().isDown()).count();
        List<Period> absences = scene.past.absencesOf(head.guid());
        Period period = absences.isEmpty() ? scene.past.since(scene.endMs()) : absences.get(absences.size() - 1);
        if (down == 0 && period.sinceMs() > scene.sweepsAgoMs(1)) {
            sheet.note(scene, name + " was not seen in the last sweep. Its links are up.", shore);
            return;
        }
        Draft draft;
        if (shore.size() == 1 && down == 1) {
            draft = scene.draft(Kind.DOWN, Severity.CRITICAL)
                    .onCable(shore.get(0))
                    .saying(
                            "Only link down: " + scene.cableLabel(shore.get(0)),
                            "See whether " + name + " has power; if so, reseat or replace the cable."
                                    + Advice.orMarkDown(
                                            scene.port(shore.get(0)).key().toString()));
        } else {
            draft = scene.draft(Kind.UNREACHABLE, Severity.CRITICAL)
                    .onSwitch(head.guid())
                    .saying(
                            "The switch " + name + " cannot be reached",
                            (down == shore.size()
                                            ? "See whether it has power, and look at its lights and fans."
                                            : "It may still pass traffic, but its management has hung. Restart it when"
                                                    + " jobs allow.")
                                    + Advice.orMarkDown(Guids.format(head.guid())))
                    .evidence("Down: %d of the %s that lead to it.".formatted(down, Words.count(shore.size(), "link")));
            shore.forEach(id -> draft.naming(scene.port(id).key()));
        }
        List<String> others = new ArrayList<>();
        for (Node node : island) {
            farEndsOf(node).forEach(draft::concerning);
            if (node.guid() != head.guid()) {
                others.add(scene.topology.nameOf(node.guid()));
            }
        }
        if (!others.isEmpty()) {
            draft.evidence("Out of reach with it: " + Words.some(others) + ".");
        }
        sheet.symptoms.add(draft.weighing(island.size()).during(period));
    }

    private void findEndedAbsence(Node node, Sheet sheet) {
        List<Integer> farEnds = farEndsOf(node);
        for (Period away : scene.past.absencesOf(node.guid())) {
            if (!away.isOngoing()
                    && away.untilMs() > scene.range.fromMs()
                    && away.untilMs() - away.sinceMs() > 2 * scene.intervalMs
                    && !farEnds.isEmpty()
                    && scene.marks.pastMaintenance(farEnds.get(0)).stream()
                            .noneMatch(work -> work.sinceMs() <= away.sinceMs() && away.sinceMs() <= work.untilMs())) {
                sheet.symptoms.add(scene.draft(Kind.UNREACHABLE, Severity.WARNING)
                        .onSwitch(node.guid())
                        .saying(
                                "The switch %s could not be reached for %s"
                                        .formatted(
                                                scene.topology.nameOf(node.guid()),
                                                Words.span(away.untilMs() - away.sinceMs())),
                                "It came back. If nobody restarted it, look at its log and its power supplies.")
                        .weighing((double) (away.untilMs() - away.sinceMs()))
                        .during(away));
            }
        }
    }
}
