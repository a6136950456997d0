package org.fabtally.agent.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.fabtally.peers.RealFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuidFileTest {
    @TempDir
    Path folder;

    @Test
    void readsNamesHoweverTheyWereSaved() throws IOException {
        Path file = write(
                "\uFEFFSwitches of hall 2\r\nGUID,Name\r\n\r\n0x01 \"leaf #1\"  # top\r\n"
                        + "  0X0A\tleaf2(left) # old\r\n0000:0000:0000:0003;spine 1\r\n0x04 # to do\r\n0x01 \"again\"\r\n0x05\"tight\"");
        assertThat(GuidFile.nodeNames(file))
                .isEqualTo(Map.of(1L, "leaf #1", 10L, "leaf2(left)", 3L, "spine 1", 5L, "tight"));
    }

    @Test
    void readsARealMap() {
        assertThat(GuidFile.nodeNames(RealFiles.path("node-name-map-edge-cases.txt")))
                .hasSize(4)
                .containsEntry(0x9cf5e55c63d7a4a3L, "sw1 #root#");
    }

    @Test
    void aBrokenEntryOrAnotherKindOfFileIsRefusedWithItsLine() {
        assertThatThrownBy(() -> GuidFile.nodeNames(write("0x01 \"a\"\nleaf2 0x02\n")))
                .hasMessageContaining("line 2");
        assertThatThrownBy(() -> GuidFile.nodeNames(write("# map\n0x0g \"a\"\n0x02 b")))
                .hasMessageContaining("line 2");
        assertThatThrownBy(() -> GuidFile.nodeNames(write("0x01 \"open"))).hasMessageContaining("line 1");
        assertThatThrownBy(() -> GuidFile.nodeNames(write("just\nprose\n"))).hasMessageContaining("line 1");
    }

    @Test
    void readsKeysAsOpenSmWritesThem() throws IOException {
        assertThat(GuidFile.managementKeys(write("0x0002c90300000001 0xfedcba9876543210\n\n0x02 0x0\n\n")))
                .isEqualTo(Map.of(0x0002c90300000001L, 0xfedcba9876543210L, 2L, 0L));
    }

    @Test
    void aBrokenKeyIsNotRepeated() {
        assertThatThrownBy(() -> GuidFile.managementKeys(write("0x01 0xfedcba98zz")))
                .hasMessageContaining("line 1")
                .hasMessageNotContaining("fedcba");
    }

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("file"), text);
    }
}
