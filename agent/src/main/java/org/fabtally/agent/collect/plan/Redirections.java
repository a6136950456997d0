package org.fabtally.agent.collect.plan;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The redirections in force, by port id. They outlive a channel. Loop thread only, but for the snapshot. */
public final class Redirections {
    private final Int2ObjectHashMap<Redirection> byPort = new Int2ObjectHashMap<>();
    private final Map<Integer, Redirection> shared = new ConcurrentHashMap<>();
    private final BitSet learnedThisSweep = new BitSet();
    private Map<Integer, Optional<Redirection>> changes = new HashMap<>();

    public Redirections(Map<Integer, Redirection> stored) {
        byPort.putAll(stored);
        shared.putAll(stored);
    }

    public Map<Integer, Redirection> snapshot() {
        return new HashMap<>(shared);
    }

    /** Only between sweeps. */
    public void forgetAll(IntPredicate ofPort) {
        snapshot().keySet().stream().filter(ofPort::test).forEach(this::forget);
    }

    /** What has to be stored since the last call. An empty value is a redirection forgotten. */
    public Map<Integer, Optional<Redirection>> takeChanges() {
        Map<Integer, Optional<Redirection>> taken = changes;
        changes = new HashMap<>();
        return taken;
    }

    public @Nullable Redirection of(int portId) {
        return byPort.isEmpty() ? null : byPort.get(portId);
    }

    /** Whether the port was read at an address that its own node has not vouched for in this sweep. */
    public boolean isFromMemory(int portId) {
        return of(portId) != null && !learnedThisSweep.get(portId);
    }

    public void beginSweep() {
        learnedThisSweep.clear();
    }

    public void learn(int portId, Redirection redirection) {
        learnedThisSweep.set(portId);
        if (!redirection.equals(byPort.put(portId, redirection))) {
            shared.put(portId, redirection);
            changes.put(portId, Optional.of(redirection));
        }
    }

    public void forget(int portId) {
        if (byPort.remove(portId) != null) {
            shared.remove(portId);
            changes.put(portId, Optional.empty());
        }
    }
}
