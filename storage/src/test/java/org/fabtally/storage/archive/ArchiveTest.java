package org.fabtally.storage.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.fabtally.storage.files.Disk;
import org.fabtally.storage.files.Meter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveTest {
    @TempDir
    Path root;

    @Test
    void reopeningNeverStartsAnEmptyDatabaseOverTheFiles() throws IOException {
        Path path = root.resolve("history");
        Archive.create(path, Checkpoint.START).close();
        List<Path> tables = Disk.list(path).stream()
                .filter(file -> file.toString().endsWith(".sst"))
                .toList();
        try (Archive archive = Archive.open(path, true)) {
            Files.delete(path.resolve("CURRENT"));
            assertThatThrownBy(archive::reopenForWriting).hasMessageContaining("CURRENT");
        }
        assertThat(tables).isNotEmpty().allMatch(Files::exists);
    }

    @Test
    void aCopyKeepsNobodyFromReopeningAndThenFails() throws IOException {
        Archive.create(root.resolve("history"), Checkpoint.START).close();
        try (Archive archive = Archive.open(root.resolve("history"), true)) {
            Meter reopens =
                    (done, total) -> assertThatCode(archive::reopenForWriting).doesNotThrowAnyException();
            assertThatThrownBy(() -> archive.copyTo(root.resolve("copy"), reopens))
                    .hasMessageContaining("reopen");
        }
    }
}
