package org.fabtally.agent.settings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.fabtally.agent.text.Spelling;
import org.fabtally.analysis.group.FabricGroups;
import org.fabtally.model.FabtallyException;

/** The file's {@code [groups]} table, whose keys are the site's own: each names a list of selectors. */
final class GroupTable {
    static final String PREFIX = "groups.";

    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,63}");

    private GroupTable() {}

    /** By name, in any letter case. */
    static Map<String, List<String>> of(SettingsFile file) {
        Map<String, List<String>> groups = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<String> keys = new ArrayList<>(file.values().keySet());
        keys.removeIf(key -> !key.startsWith(PREFIX));
        for (String key : keys) {
            String name = key.substring(PREFIX.length());
            List<String> selectors = file.itemsOf(key);
            String problem = null;
            if (!NAME.matcher(name).matches()) {
                problem = "cannot be a group's name. Use up to 64 letters, digits, dots, dashes and underscores.";
            } else if (FabricGroups.BUILT_IN.stream().anyMatch(name::equalsIgnoreCase)) {
                problem = "is a built-in group. Choose another name.";
            } else if (selectors.stream().anyMatch(item -> item.isBlank() || item.equals("[") || item.equals("{"))) {
                problem = "must be a list of selectors, such as [\"oss[01-16]\", \"mds*\"].";
            } else if (groups.put(name, selectors) != null) {
                problem = "is defined twice, in different letter case. Keep one of the two.";
            }
            if (problem != null) {
                throw new FabtallyException(file.placeOf(key) + ": " + Spelling.quote(name) + " " + problem);
            }
        }
        return Collections.unmodifiableMap(groups);
    }
}
