package org.fabtally.agent.select;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.model.Node;
import org.fabtally.model.text.Printable;

/** Everything that nodes can be called: name, description, and the host name within either. */
public final class NameIndex {
    /** A managed switch calls itself {@code MF0;leaf1:MQM8700/U1}. */
    private static final Pattern MANAGED_SWITCH = Pattern.compile("MF\\d+;([^:]+):");

    private final Map<String, Set<Long>> exact = new HashMap<>();
    private final Map<String, Set<Long>> folded = new HashMap<>();

    public NameIndex(Collection<Node> nodes) {
        for (Node node : nodes) {
            for (String name :
                    new HashSet<>(List.of(node.name(), node.description().strip()))) {
                String host = hostIn(name);
                add(name, node);
                add(Printable.of(name), node);
                add(host, node);
                if (host.indexOf('.') > 0) {
                    add(host.substring(0, host.indexOf('.')), node);
                }
            }
        }
    }

    Set<String> names() {
        return exact.keySet();
    }

    /** Letter case counts only where it tells nodes apart. */
    public Set<Long> named(String name) {
        Set<Long> guids = exact.get(name);
        return guids != null ? guids : folded.getOrDefault(name.toLowerCase(Locale.ROOT), Set.of());
    }

    Set<Long> matching(String glob) {
        String pattern = glob.toLowerCase(Locale.ROOT);
        Set<Long> guids = new HashSet<>();
        folded.forEach((name, nodes) -> {
            if (matches(pattern, name)) {
                guids.addAll(nodes);
            }
        });
        return guids;
    }

    private void add(String name, Node node) {
        if (!name.isEmpty()) {
            exact.computeIfAbsent(name, key -> new HashSet<>(2)).add(node.guid());
            folded.computeIfAbsent(name.toLowerCase(Locale.ROOT), key -> new HashSet<>(2))
                    .add(node.guid());
        }
    }

    private static String hostIn(String name) {
        Matcher managed = MANAGED_SWITCH.matcher(name);
        if (managed.lookingAt()) {
            return managed.group(1);
        }
        return name.indexOf(' ') < 0 ? name : name.substring(0, name.indexOf(' '));
    }

    /** Backtracks to the last star only, so no pattern takes long. */
    private static boolean matches(String glob, String name) {
        int g = 0;
        int n = 0;
        int afterStar = -1;
        int retryFrom = 0;
        while (n < name.length()) {
            if (g < glob.length() && glob.charAt(g) == '*') {
                afterStar = ++g;
                retryFrom = n;
            } else if (g < glob.length() && (glob.charAt(g) == '?' || glob.charAt(g) == name.charAt(n))) {
                g++;
                n++;
            } else if (afterStar >= 0) {
                g = afterStar;
                n = ++retryFrom;
            } else {
                return false;
            }
        }
        while (g < glob.length() && glob.charAt(g) == '*') {
            g++;
        }
        return g == glob.length();
    }
}
