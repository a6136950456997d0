package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fabtally.storage.Stores.SETTINGS;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.fabtally.model.FabtallyException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShelfTest {
    @TempDir
    Path root;

    @Test
    void recordsOutliveRetentionAndAreBackedUp() {
        byte[] large = new byte[20 << 20];
        new Random(1).nextBytes(large);
        Duration brief = Duration.ofMinutes(1);
        try (Store store = Store.open(root.resolve("data"), SETTINGS.withRetention(brief, brief, brief))) {
            for (String key : List.of("mark/é", "mark/b", "mark/a", "marker", "mark/gone")) {
                store.shelf().put(key, new byte[] {1});
            }
            store.shelf().remove("mark/gone");
            store.shelf().put("mark/a", new byte[] {2});
            store.shelf().put("image", large);
            Stores.record(store, new RandomFabric(1, 8), new Truth(), 100, 86_400_000);
            store.settle();
            store.backup(root.resolve("backup"));
        }
        for (String name : List.of("data", "backup")) {
            try (Store store = Store.openReadOnly(root.resolve(name))) {
                assertThat(store.shelf().keys("mark/")).containsExactly("mark/a", "mark/b", "mark/é");
                assertThat(store.shelf().get("mark/a").orElseThrow()).containsExactly(2);
                assertThat(store.shelf().get("mark/gone")).isEmpty();
                assertThat(store.shelf().get("image").orElseThrow()).isEqualTo(large);
                assertThatThrownBy(() -> store.shelf().put("new", new byte[1])).isInstanceOf(FabtallyException.class);
            }
        }
    }
}
