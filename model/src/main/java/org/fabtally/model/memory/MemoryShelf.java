package org.fabtally.model.memory;

import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.fabtally.model.history.Shelf;

/** The shelf beside a {@link MemoryHistory}. It lasts as long as the process. */
public final class MemoryShelf implements Shelf {
    private final NavigableMap<String, byte[]> records = new ConcurrentSkipListMap<>();

    @Override
    public Optional<byte[]> get(String key) {
        return Optional.ofNullable(records.get(key)).map(byte[]::clone);
    }

    @Override
    public List<String> keys(String prefix) {
        return records.tailMap(prefix).keySet().stream()
                .takeWhile(key -> key.startsWith(prefix))
                .toList();
    }

    @Override
    public void put(String key, byte[] value) {
        records.put(key, value.clone());
    }

    @Override
    public void remove(String key) {
        records.remove(key);
    }
}
