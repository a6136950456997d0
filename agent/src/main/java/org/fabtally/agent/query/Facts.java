package org.fabtally.agent.query;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Rows;
import org.jspecify.annotations.Nullable;

/** A tree of named values, which is nested objects in JSON and a row per dotted name in CSV. */
public final class Facts {
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    public Facts put(String name, @Nullable Object value) {
        values.put(name, value);
        return this;
    }

    public Facts branch(String name) {
        Facts branch = new Facts();
        values.put(name, branch);
        return branch;
    }

    public void writeTo(Json json) throws IOException {
        for (var entry : values.entrySet()) {
            if (entry.getValue() instanceof Facts branch) {
                branch.writeTo(json.object(entry.getKey()));
                json.end();
            } else if (entry.getValue() instanceof List<?> items) {
                json.array(entry.getKey());
                for (Object item : items) {
                    json.value(item);
                }
                json.end();
            } else {
                json.field(entry.getKey(), entry.getValue());
            }
        }
    }

    public void writeTo(Rows rows, String prefix) {
        values.forEach((name, value) -> {
            if (value instanceof Facts branch) {
                branch.writeTo(rows, prefix + name + ".");
            } else if (value instanceof List<?> items) {
                for (int i = 0; i < items.size(); i++) {
                    rows.add(prefix + name + "." + i, items.get(i));
                }
            } else {
                rows.add(prefix + name, value);
            }
        });
    }
}
