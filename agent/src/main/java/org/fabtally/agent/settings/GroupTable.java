package org.fabtally.agent.settings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.fabtally.agent.text.Spelling;
import org.fabtally.analysis.group.FabricGroups;
import org.fabtally.model.FabtallyException;

/** The file's {@code [groups]} table, whose keys are the site's own: each names a list of selectors. */
final class GroupTable {
    static final String PREFIX = "groups.";

    static final String NOT_SELECTORS = "must be a list of selectors, such as [\"oss[01-16]\", \"mds*\"].";

    private GroupTable() {}

    static boolean areSelectors(List<String> items) {
        return items.stream().noneMatch(item -> item.isBlank() || item.equals("[") || item.equals("{"));
    }

    static boolean canName(String name) {
        return Names.allow(name) && FabricGroups.BUILT_IN.stream().noneMatch(name::equalsIgnoreCase);
    }

    /** The site's own groups replace adopted ones of the same name. */
    static Map<String, List<String>> over(Map<String, List<String>> adopted, Map<String, List<String>> own) {
        Map<String, List<String>> groups = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        groups.putAll(own);
        adopted.forEach(groups::putIfAbsent);
        return Collections.unmodifiableMap(groups);
    }

    static boolean holds(String key) {
        return key.startsWith(PREFIX) || key.startsWith(VirtualFabric.PREFIX);
    }

    /** By name, in any letter case. Each virtual fabric is a group too. */
    static Map<String, List<String>> of(SettingsFile file) {
        Map<String, List<String>> groups = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<String> keys = new ArrayList<>(file.values().keySet());
        keys.removeIf(key -> !key.startsWith(PREFIX));
        for (String key : keys) {
            String name = key.substring(PREFIX.length());
            List<String> selectors = file.itemsOf(key);
            String problem = null;
            if (!Names.allow(name)) {
                problem = "cannot be a group's name. " + Names.ADVICE;
            } else if (FabricGroups.BUILT_IN.stream().anyMatch(name::equalsIgnoreCase)) {
                problem = "is a built-in group. Choose another name.";
            } else if (!areSelectors(selectors)) {
                problem = NOT_SELECTORS;
            } else if (groups.put(name, selectors) != null) {
                problem = "is defined twice, in different letter case. Keep one of the two.";
            }
            if (problem != null) {
                throw new FabtallyException(file.placeOf(key) + ": " + Spelling.quote(name) + " " + problem);
            }
        }
        VirtualFabric.allIn(file).values().forEach(fabric -> groups.put(fabric.groupName(), fabric.members()));
        return Collections.unmodifiableMap(groups);
    }
}
