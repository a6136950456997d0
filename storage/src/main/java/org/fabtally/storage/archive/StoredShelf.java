package org.fabtally.storage.archive;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.Shelf;
import org.fabtally.storage.archive.Database.Item;
import org.fabtally.storage.files.Disk;

/** Named records in the catalogue. Names are kept apart from values, so that listing them reads no large value. */
final class StoredShelf implements Shelf {
    private final Archive archive;
    private final Mirror mirror;

    StoredShelf(Archive archive, Mirror mirror) {
        this.archive = archive;
        this.mirror = mirror;
    }

    @Override
    public Optional<byte[]> get(String key) {
        return mirror.find(Keys.named(Keys.SHELF_VALUE, key)).stream().findAny().map(Item::value);
    }

    @Override
    public List<String> keys(String prefix) {
        byte[] from = Keys.named(Keys.SHELF_NAME, prefix);
        // No UTF-8 text holds this byte.
        byte[] to = Arrays.copyOf(from, from.length + 1);
        to[from.length] = (byte) 0xFF;
        List<String> keys = new ArrayList<>();
        mirror.scan(
                from, to, item -> keys.add(new String(item.key(), 1, item.key().length - 1, StandardCharsets.UTF_8)));
        return keys;
    }

    @Override
    public void put(String key, byte[] value) {
        change(2L * value.length, batch -> {
            batch.put(Keys.named(Keys.SHELF_NAME, key), new byte[0]);
            batch.put(Keys.named(Keys.SHELF_VALUE, key), value);
        });
    }

    @Override
    public void remove(String key) {
        change(0, batch -> {
            batch.delete(Keys.named(Keys.SHELF_NAME, key));
            batch.delete(Keys.named(Keys.SHELF_VALUE, key));
        });
    }

    private void change(long bytes, Mirror.Changes changes) {
        try {
            archive.writeDurably(bytes, changes);
        } catch (IOException e) {
            throw new FabtallyException(
                    "Cannot store that: " + Disk.reason(e) + ". Check the data directory's disk, and try again.", e);
        }
    }
}
