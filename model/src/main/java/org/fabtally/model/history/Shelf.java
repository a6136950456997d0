package org.fabtally.model.history;

import java.util.List;
import java.util.Optional;

/**
 * Named records kept beside a history, such as marks. Retention never touches them, and a backup holds them. Any
 * thread may call. A value is opaque here, so it carries its own format version.
 */
public interface Shelf {
    Optional<byte[]> get(String key);

    /** Those that start with the prefix, ascending. */
    List<String> keys(String prefix);

    /** Durable on return. Throws a {@code FabtallyException} if it cannot be stored, as on a full disk. */
    void put(String key, byte[] value);

    void remove(String key);
}
