package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.fabtally.storage.journal.SegmentWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkingDirectoryTest {
    static final class Loader {
        public static void main(String[] arguments) throws ClassNotFoundException {
            Class.forName(SegmentWriter.class.getName());
            System.out.println("stray is " + System.getProperty("stray"));
        }
    }

    @Test
    void anotherProgramsSystemPropertiesStayOut(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("system.properties"), "stray=taken\n");
        List<String> inFolder = List.of("sh", "-c", "cd \"$0\" && exec \"$@\"", folder.toString());
        try (Child child = new Child(inFolder, folder, Loader.class)) {
            child.await("stray is");
            assertThat(child.transcript()).contains("stray is null");
        }
    }
}
