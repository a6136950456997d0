package org.fabtally.emulator.blueprint;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.fabtally.emulator.blueprint.NodePlan.Product;
import org.fabtally.model.NodeType;

/**
 * Topology files record only active rates. A port is taken to support just that, unless it is an adapter that is slower
 * than all of at least three others of its kind on its switch: that link is degraded, and supports what they run at.
 */
final class SupportedRates {
    private static final int OTHERS_MIN = 3;

    private record Siblings(long switchGuid, Product product) {}

    private SupportedRates() {}

    static List<Cable> infer(Map<Long, NodePlan> nodes, List<Cable> cables) {
        Map<Siblings, List<Integer>> groups = new HashMap<>();
        for (int i = 0; i < cables.size(); i++) {
            NodePlan a = Objects.requireNonNull(nodes.get(cables.get(i).a().guid()));
            NodePlan b = Objects.requireNonNull(nodes.get(cables.get(i).b().guid()));
            NodePlan upper = a.isSwitch() ? a : b;
            NodePlan lower = a.isSwitch() ? b : a;
            if (upper.isSwitch() && lower.type() == NodeType.ADAPTER) {
                groups.computeIfAbsent(new Siblings(upper.guid(), lower.product()), unused -> new ArrayList<>())
                        .add(i);
            }
        }
        List<Cable> result = new ArrayList<>(cables);
        for (List<Integer> group : groups.values()) {
            if (group.size() > OTHERS_MIN) {
                group.sort(Comparator.comparingDouble(i -> cables.get(i).rate().bytesPerSecond()));
                Cable slowest = cables.get(group.get(0));
                Cable next = cables.get(group.get(1));
                if (slowest.rate().bytesPerSecond() < next.rate().bytesPerSecond()) {
                    result.set(group.get(0), new Cable(slowest.a(), slowest.b(), slowest.rate(), next.rate()));
                }
            }
        }
        return result;
    }
}
