package org.fabtally.emulator.blueprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.GZIPOutputStream;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.LinkRate;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.Speed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class BlueprintsTest {
    private static final String GROUPED = """
            # Initiated from node 00000000000000b0 port 00000000000000b2

            Chassis 1 (guid 0xc0)
            Hostname: director

            # Line Nodes
            vendid=0x8f1
            devid=0x5a09
            sysimgguid=0xc0\t\t# Chassis 1
            switchguid=0xa0(a0)\t# Line 1 Chip 1
            Switch\t24 "S-00000000000000a0"\t\t# "line #1 "top" lid 9" enhanced port 0 lid 7 lmc 0
            [13][ext 6]\t"H-00000000000000b0"[1](b1) \t\t# "cn001 4xSDR" lid 8 2xXDR
            [14][ext 5]\t"H-00000000000000b0"[2](b2) \t\t# "cn001 4xSDR" lid 7 12xFDR10
            [15][ext 4]\t"R-00000000000000d0"[1](d1) \t\t# "gateway" lid 65535 4xQDR

            Non-Chassis Nodes

            caguid=0xb0
            Ca\t2 "H-00000000000000b0"\t\t# "cn001 4xSDR"
            [1](b1) \t"S-00000000000000a0"[13][ext 6]\t\t# lid 8 lmc 2 "line" lid 7 2xXDR
            [2](b2) \t"S-00000000000000a0"[14][ext 5]\t\t# lid 7 lmc 0 "line" lid 7 12xFDR10

            rtguid=0xd0
            Rt\t2 "R-00000000000000d0"\t\t# "gateway"
            [1](d1) \t"S-00000000000000a0"[15][ext 4]\t\t# lid 65535 lmc 0 "line" lid 7 4xQDR
            """;

    private static final String PORT_LIST = """
            SW     4  1 0x00000000000000a0 4x EDR - CA     5  1 0x00000000000000b1 ( ' it's a leaf ' - 'cn001 - a' )
            SW     4 22 0x00000000000000a0 4x ???                                    ' it's a leaf '
            CA     5  1 0x00000000000000b1 4x EDR - SW     4  1 0x00000000000000a0 ( 'cn001 - a' - ' it's a leaf ' )
            """;

    @TempDir
    Path directory;

    @Test
    void aFatTreeHasItsNamesAndGuids() {
        Blueprint tree = Blueprints.load("fat-tree:4");

        assertThat(tree.count(NodeType.ADAPTER)).isEqualTo(16);
        assertThat(tree.count(NodeType.SWITCH)).isEqualTo(20);
        assertThat(tree.cables()).hasSize(48);
        assertThat(tree.localPort()).isEqualTo(new PortKey(tree.guidOf("node00000 HCA-1"), 1));
        assertThat(tree.guidOf("node00015 HCA-1")).isEqualTo(0x0002C9030000003CL);
        assertThat(tree.guidOf("leaf00-00")).isEqualTo(0x0002C90200000006L);
    }

    @Test
    void theLargestFatTreeFitsASubnet() {
        assertThat(new EmulatedFabric(Blueprints.fatTree(56), 1, () -> 0)
                        .livePorts()
                        .size())
                .isEqualTo(263_424);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "7", "58", "-4", "four", "99999999999999"})
    void anyOtherRadixIsRefused(String radix) {
        assertThatThrownBy(() -> Blueprints.load("fat-tree:" + radix))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContaining("even number from 2 to 56");
    }

    @Test
    void chassisSectionsRoutersAndOddNamesAreRead() {
        Blueprint blueprint = Blueprints.parse(GROUPED, "file");

        assertThat(blueprint.nodes())
                .extracting(NodePlan::description)
                .containsExactly("line #1 \"top\" lid 9", "cn001 4xSDR", "gateway");
        assertThat(blueprint.nodes())
                .extracting(NodePlan::type)
                .containsExactly(NodeType.SWITCH, NodeType.ADAPTER, NodeType.ROUTER);
        assertThat(blueprint.nodes().get(0).enhancedPort0()).isTrue();
        assertThat(blueprint.nodes().get(0).systemGuid()).isEqualTo(0xC0);
        assertThat(blueprint.cables())
                .extracting(cable -> cable.rate().toString())
                .containsExactly("2x XDR", "12x FDR10", "4x QDR");
        assertThat(blueprint.localPort()).isEqualTo(new PortKey(0xB0, 2));
    }

    @Test
    void usableLidsAreKeptAndTheOthersReplaced() {
        EmulatedFabric fabric = new EmulatedFabric(Blueprints.parse(GROUPED, "file"), 1, () -> 0);

        assertThat(fabric.node(0xA0).port(0).lid()).isEqualTo(7);
        assertThat(fabric.node(0xB0).port(1).lid()).isEqualTo(8);
        assertThat(fabric.node(0xB0).port(2).lid()).isEqualTo(1);
        assertThat(fabric.node(0xD0).port(1).lid()).isEqualTo(2);
    }

    @Test
    void aPortListKeepsUnlinkedPortsAndSpacesInNames() {
        Blueprint blueprint = Blueprints.parse(PORT_LIST, "file");

        assertThat(blueprint.nodes()).extracting(NodePlan::description).containsExactly(" it's a leaf ", "cn001 - a");
        assertThat(blueprint.nodes().get(0).portCount()).isEqualTo(22);
        assertThat(blueprint.cables()).hasSize(1);
        assertThat(blueprint.localPort()).isEqualTo(new PortKey(0xB1, 1));
    }

    @Test
    void anIbsimFileNeedsNoGuidsOrRates() {
        Blueprint blueprint = Blueprints.parse("""
                Switch 4 "top"
                [1] "one" [1]
                [2] "two"[1] w=12 s=4

                Hca 1 "one"
                Hca 1 "two"
                """, "file");

        assertThat(blueprint.localPort().guid()).isEqualTo(blueprint.guidOf("one"));
        assertThat(blueprint.cables())
                .extracting(Cable::rate)
                .containsExactly(new LinkRate(4, Speed.SDR), new LinkRate(12, Speed.QDR));
    }

    @ParameterizedTest
    @CsvSource({"DDR QDR QDR QDR, QDR", "DDR QDR QDR, DDR", "DDR DDR QDR QDR QDR, DDR", "DDR QDR FDR FDR, QDR"})
    void anAdapterSlowerThanThreeOfItsKindSupportsTheirSpeed(String speeds, Speed supported) {
        StringBuilder text = new StringBuilder();
        String[] each = speeds.split(" ", -1);
        for (int i = 1; i <= each.length; i++) {
            text.append("CA %d 1 0xb%d0 4x %s - SW 99 %d 0xa0 ( 'host' - 'leaf' )\n".formatted(i, i, each[i - 1], i));
        }

        assertThat(Blueprints.parse(text.toString(), "file")
                        .cables()
                        .get(0)
                        .supported()
                        .speed())
                .isEqualTo(supported);
    }

    @Test
    void terminalLogsReadLikeCleanFiles() {
        for (String text : List.of(GROUPED, PORT_LIST)) {
            Blueprint clean = Blueprints.parse(text, "file");
            for (String log : TerminalLogs.of(text)) {
                assertThat(Blueprints.parse(log, "log").nodes()).isEqualTo(clean.nodes());
                assertThat(Blueprints.parse(log, "log").cables()).isEqualTo(clean.cables());
            }
        }
    }

    @Test
    void textPastedIntoMailAndAnnotatedReadsTheSame() {
        String pasted = PORT_LIST.replace('\'', '’').replace("EDR -", "EDR –").replace("\n", "  <== see this\n");

        assertThat(Blueprints.parse(pasted, "mail").nodes())
                .isEqualTo(Blueprints.parse(PORT_LIST, "file").nodes());
        assertThat(Blueprints.parse(GROUPED.replace('"', '”'), "mail").cables()).hasSize(3);
    }

    @Test
    void compressedFilesAreKnownByTheirContent() throws IOException {
        Path gzip = directory.resolve("a");
        Path xz = directory.resolve("b");
        try (OutputStream first = new GZIPOutputStream(Files.newOutputStream(gzip));
                OutputStream second = new XZOutputStream(Files.newOutputStream(xz), new LZMA2Options(1))) {
            first.write(GROUPED.getBytes(StandardCharsets.UTF_16));
            second.write(GROUPED.getBytes(StandardCharsets.UTF_8));
        }
        for (Path file : List.of(gzip, xz)) {
            assertThat(Blueprints.read(file).cables()).hasSize(3);

            Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 100));
            assertThatThrownBy(() -> Blueprints.read(file))
                    .isInstanceOf(FabtallyException.class)
                    .hasMessageContaining("cut short");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            total 0                                    | lists no nodes
            Switch 300 "a"                             | line 1: 300 is not a port number
            [1] "a"[1]                                 | line 1: a cable comes before
            Switch 4 "a";[1] "b"[1]                    | line 2: "b" has no record
            Switch 4 "a";[1] "a"[1]                    | line 2: a port is cabled to itself
            Switch 4 "a";[1] "a"[2] # "a" lid 1 3xQDR  | line 2: 3x is not a link width
            Switch 4 "a";[1] "a"[2] # "a" lid 1 4xZDR  | line 2: ZDR is not a link speed
            Switch 4 "a";[1] "H-0002c9                 | is cut short or damaged
            SW 4 1 0xa0 4x EDR - CA 5                  | is cut short or damaged
            caguid=0x1;Ca 1 "a";caguid=0x1;Ca 1 "b"    | line 4: a second node has the GUID
            """)
    void aBadFileIsRefusedWithItsLine(String lines, String message) {
        assertThatThrownBy(() -> Blueprints.parse(lines.replace(';', '\n'), "file"))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aMissingFileIsNamed() {
        assertThatThrownBy(() -> Blueprints.load(directory.resolve("none").toString()))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContaining("no such file");
    }

    @Test
    void damageGivesAFabricOrAClearError() {
        SplittableRandom random = new SplittableRandom(1);
        int loaded = 0;
        for (int round = 0; round < 3000; round++) {
            StringBuilder text = new StringBuilder(random.nextBoolean() ? GROUPED : PORT_LIST);
            for (int edit = 0; edit < 3; edit++) {
                int at = random.nextInt(text.length());
                text.replace(at, at + random.nextInt(3), String.valueOf("0019af\"[]\n SHR".charAt(random.nextInt(14))));
            }
            try {
                loaded += new EmulatedFabric(Blueprints.parse(text.toString(), "file"), 1, () -> 0)
                                .nodes()
                                .isEmpty()
                        ? 0
                        : 1;
            } catch (FabtallyException e) {
                assertThat(e).hasMessageContaining("topology file");
            }
        }
        assertThat(loaded).isBetween(300, 2900);
    }
}
