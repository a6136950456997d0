package org.fabtally.agent.collect.discovery;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.fabtally.agent.collect.settings.ManagementKeys;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;

/**
 * Picks the M_Key for an SMP. A key belongs to a port GUID, which the first SMP across a cable has yet to learn, so
 * that one goes by who is expected there. Guesses are few, because a wrong key raises a trap at the SM.
 */
final class Keyring {
    private static final int GUESSES_MAX = 3;

    private final ManagementKeys keys;
    private final List<Long> guesses = new ArrayList<>();
    private final Map<PortKey, Long> expectedBeyond = new HashMap<>();

    Keyring(ManagementKeys keys, Topology stored) {
        this.keys = keys;
        keys.byPortGuid().values().stream()
                .collect(Collectors.groupingBy(key -> key, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<Long, Long>comparingByValue(Comparator.reverseOrder())
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(GUESSES_MAX)
                .forEach(entry -> guesses.add(entry.getKey()));
        if (!guesses.contains(keys.common()) && (keys.common() != 0 || guesses.isEmpty())) {
            guesses.add(0, keys.common());
        }
        if (differByPort()) {
            stored.links().forEach(link -> {
                expect(link.a().key(), link.b().portGuid());
                expect(link.b().key(), link.a().portGuid());
            });
        }
    }

    boolean differByPort() {
        return guesses.size() > 1;
    }

    long of(long portGuid) {
        return keys.byPortGuid().isEmpty() ? keys.common() : keys.byPortGuid().getOrDefault(portGuid, keys.common());
    }

    void expect(PortKey exit, long portGuid) {
        if (differByPort()) {
            expectedBeyond.put(exit, portGuid);
        }
    }

    /** The keys to try on whatever is beyond a port, likeliest first. */
    List<Long> beyond(PortKey exit) {
        Long portGuid = differByPort() ? expectedBeyond.get(exit) : null;
        return portGuid == null ? guesses : List.of(of(portGuid));
    }
}
