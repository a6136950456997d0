package org.fabtally.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FullDiskTest {
    @TempDir
    Path mount;

    @TempDir
    Path scratch;

    @Test
    void onAReallyFullFileSystemTheStoreStaysUpSaysSoAndResumes() throws Exception {
        // The mount lives in a namespace of the child's own, and goes with it.
        List<String> wrapper = List.of(
                "unshare",
                "-rm",
                "sh",
                "-c",
                "mount -t tmpfs -o size=24m small \"$0\" && exec \"$@\"",
                mount.toString());
        assumeTrue(works(wrapper), "'unshare -rm' cannot mount a tmpfs here");
        try (Child child = new Child(wrapper, scratch, FullDiskProcess.class, mount.toString())) {
            child.await("passed");
            assertThat(child.transcript().lines()).allMatch(line -> line.matches("passed|ERROR Keeper: .*"));
        }
    }

    private static boolean works(List<String> wrapper) throws InterruptedException {
        List<String> command = new ArrayList<>(wrapper);
        command.add("true");
        try {
            return new ProcessBuilder(command).start().waitFor() == 0;
        } catch (IOException e) {
            return false;
        }
    }
}
