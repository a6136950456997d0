package org.fabtally.analysis.job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.fabtally.model.Guids;
import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.Topology;
import org.fabtally.model.TopologyChange;
import org.fabtally.model.history.TimeRange;

/**
 * Which adapter was in which host, and when, during one range. A host is the first word of an adapter's name or
 * description, in any letter case and without its domain.
 */
final class Tenures {
    /** What adapters call themselves until the host has booted far enough to name them. */
    private static final Pattern UNNAMED =
            Pattern.compile("(?i)|localhost\\b.*|\\(none\\).*|MT\\d{4,5} .*|.*Mellanox Technologies|QLogic .*HCA.*");

    record Tenure(long guid, TimeRange range) {}

    private record Naming(long fromMs, List<String> hosts) {}

    private final Map<String, List<Tenure>> byHost = new HashMap<>();
    private final Map<Long, List<String>> hostsByAdapter = new HashMap<>();

    /**
     * @param newest names an adapter that kept its factory name throughout
     */
    Tenures(Topology atStart, List<TopologyChange> changes, Topology newest, TimeRange range) {
        Map<Long, List<Naming>> namings = new LinkedHashMap<>();
        atStart.nodes().forEach(node -> note(namings, node, range.fromMs()));
        changes.forEach(change -> change.nodes().forEach(node -> note(namings, node, change.timeMs())));
        namings.forEach((guid, names) -> {
            Node today = newest.node(guid);
            if (names.isEmpty() && today != null) {
                names.add(new Naming(range.fromMs(), hostsOf(today)));
            }
            for (int i = 0; i < names.size(); i++) {
                long fromMs = i == 0 ? range.fromMs() : names.get(i).fromMs;
                long toMs = i + 1 < names.size() ? names.get(i + 1).fromMs : range.toMs();
                for (String host : names.get(i).hosts) {
                    byHost.computeIfAbsent(host, key -> new ArrayList<>())
                            .add(new Tenure(guid, new TimeRange(fromMs, toMs)));
                }
            }
            hostsByAdapter.put(
                    guid,
                    names.stream()
                            .flatMap(naming -> naming.hosts.stream().limit(1))
                            .toList());
        });
    }

    /** Empty if no adapter that was seen in the range belonged to it. An adapter's GUID stands for a host too. */
    List<Tenure> of(String host, TimeRange range) {
        long guid = Guids.parse(host).orElse(0);
        return hostsByAdapter.containsKey(guid)
                ? List.of(new Tenure(guid, range))
                : byHost.getOrDefault(fold(host), List.of());
    }

    /** Its GUID if the adapter names no host. Empty for a node that was no adapter seen in the range. */
    Optional<String> hostOf(long guid) {
        return Optional.ofNullable(hostsByAdapter.get(guid))
                .map(hosts -> hosts.isEmpty() ? Guids.format(guid) : hosts.get(hosts.size() - 1));
    }

    static String fold(String name) {
        return name.split("[ .]", 2)[0].toLowerCase(Locale.ROOT);
    }

    private static void note(Map<Long, List<Naming>> namings, Node node, long timeMs) {
        if (node.type() != NodeType.ADAPTER || !node.seen()) {
            return;
        }
        List<Naming> names = namings.computeIfAbsent(node.guid(), guid -> new ArrayList<>());
        List<String> hosts = hostsOf(node);
        if (!hosts.isEmpty()
                && (names.isEmpty() || !names.get(names.size() - 1).hosts.equals(hosts))) {
            names.add(new Naming(timeMs, hosts));
        }
    }

    private static List<String> hostsOf(Node node) {
        return Stream.of(node.name(), node.description().strip())
                .distinct()
                .filter(name -> !UNNAMED.matcher(name).matches())
                .map(Tenures::fold)
                .distinct()
                .toList();
    }
}
