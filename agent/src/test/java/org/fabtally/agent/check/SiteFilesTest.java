package org.fabtally.agent.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.fabtally.analysis.check.End;
import org.fabtally.model.Counter;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.PortKey;
import org.fabtally.model.Topology;
import org.fabtally.peers.RealFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SiteFilesTest {
    private static final List<End> CABLE =
            List.of(new End(new PortKey(0x120, 1), "cn12"), new End(new PortKey(0x100, 2), "leaf1"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SymbolErrorCounter=1000",
                "# ours\n\n  symbolerrorcounter = 1,000  # was 10\n",
                "SymbolErrorCounter=5\nsymbol_error:\t0x3e8",
                "SymbolErrorCounter 1000;"
            })
    void aThresholdReadsHoweverItIsWritten(String text) {
        assertThat(ThresholdFile.parse(text, "it").thresholds())
                .containsExactly(Map.entry(Counter.SYMBOL_ERROR, 1000L));
    }

    @ParameterizedTest
    @ValueSource(strings = {"SymbolErrors=1", "SymbolErrorCounter=-1", "SymbolErrorCounter=1.5", "SymbolErrorCounter="})
    void aWrongThresholdIsRefusedWithItsLine(String line) {
        assertThatThrownBy(() -> ThresholdFile.parse("# ours\n" + line, "it"))
                .isInstanceOf(FabtallyException.class)
                .hasMessageStartingWith("Line 2 of it");
    }

    @Test
    void theFileThatIbqueryerrorsShipsReadsWithItsLinesCommentedOrNot() {
        String shipped = RealFiles.text("error_thresholds");
        assertThat(ThresholdFile.parse(shipped, "it").thresholds()).isEmpty();
        ThresholdFile active = ThresholdFile.parse(shipped.replaceAll("(?m)^#(?=\\w)", ""), "it");
        assertThat(active.thresholds()).hasSize(12);
        assertThat(active.ignored()).containsExactly("PortXmitWait");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "node,port,label\nleaf1,2,\"C;7,a\"",
                "Cables, hall 2\n\nLabel;Switch;Port\n;;\n\"C;7,a\";LEAF1;2.0\nTotal;;",
                "guid\tport\tlabel\n0x0000000000000120\t1\tC;7,a",
                "From Device,From Port,To Device,To Port,Label\ngone,9,cn12,1,\"C;7,a\""
            })
    void aCableIsLabelledFromEitherEndHoweverTheListIsSaved(String text) {
        assertThat(CableList.parse(text, "it").on(topology("cn13")).apply(CABLE))
                .containsExactly(Map.entry("label", "C;7,a"));
    }

    @Test
    void aNameThatTwoNodesCarryLabelsNeither() {
        CableList list = CableList.parse("node,port,label\ncn12,1,C7", "it");
        assertThat(list.on(topology("cn13")).apply(CABLE)).isNotEmpty();
        assertThat(list.on(topology("cn12")).apply(CABLE)).isEmpty();
    }

    @Test
    void aWrongCableListIsRefusedWithItsRow() {
        assertThatThrownBy(() -> CableList.parse("node,port\n,2", "it")).hasMessageContaining("both a node and a port");
        assertThatThrownBy(() -> CableList.parse("leaf1,2,C7", "it")).hasMessageContaining("no row names its columns");
        assertThatThrownBy(() -> CableList.parse("node,port\n\nleaf1,1/2", "it"))
                .hasMessageStartingWith("Row 3 of it");
        assertThatThrownBy(() -> CableList.parse("node,port\n\"leaf1,2", "it")).hasMessageContaining("quotation mark");
    }

    private static Topology topology(String nameOfCn13) {
        Rig rig = Rig.small();
        rig.node("cn13").rename(nameOfCn13);
        return rig.sweeps(1).history.topology();
    }
}
