package org.fabtally.agent.collect.request;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;

/** The values of every {@link Count}. Any thread. */
public final class Counts {
    private final AtomicLongArray values = new AtomicLongArray(Count.values().length);

    public void add(Count count, long amount) {
        values.addAndGet(count.ordinal(), amount);
    }

    public void increment(Count count) {
        add(count, 1);
    }

    public long get(Count count) {
        return values.get(count.ordinal());
    }

    public Map<String, Long> byLabel() {
        Map<String, Long> all = new LinkedHashMap<>();
        for (Count count : Count.values()) {
            all.put(count.label(), get(count));
        }
        return all;
    }
}
