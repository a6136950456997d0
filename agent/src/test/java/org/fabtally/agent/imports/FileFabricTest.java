package org.fabtally.agent.imports;

import static org.assertj.core.api.Assertions.assertThat;

import org.fabtally.model.Node;
import org.fabtally.model.NodeType;
import org.fabtally.model.PortKey;
import org.fabtally.model.PortState;
import org.fabtally.model.Topology;
import org.junit.jupiter.api.Test;

class FileFabricTest {
    private static final String HEADER = "time,guid,port,node,peer_guid,peer_port,rcv_err\n";

    @Test
    void bothEndsOfACableGetAdjacentIdsWhereverTheirRowsAre() {
        Topology topology = Parsed.of(HEADER + """
                1774101900,0xa,1,s,0xb,1,0
                1774101900,0xa,0,s,,,0
                1774101900,0xa,2,s,0xc,1,0
                1774101900,0xc,1,c,0xa,2,0
                1774101900,0xb,1,b,0xa,1,0
                """).topology;
        assertThat(topology.links()).hasSize(2).allSatisfy(link -> {
            assertThat(link.aId() ^ 1).isEqualTo(link.bId());
            assertThat(link.isUp()).isTrue();
        });
    }

    @Test
    void aNeighbourWithNoRowsIsStillTheFarEnd() {
        Parsed parsed = Parsed.of(HEADER + "1774101900,0xb,1,b,0xa,17,0\n");
        assertThat(parsed.readings).hasSize(1);
        assertThat(parsed.topology.links()).singleElement().satisfies(link -> {
            assertThat(link.a().key()).isEqualTo(new PortKey(0xa, 17));
            assertThat(link.a().state()).isEqualTo(PortState.UNKNOWN);
        });
    }

    @Test
    void typesFollowFromPortNumbersAndThenFromNames() {
        Topology topology = Parsed.of(HEADER + """
                1774101900,0x1,0,a,,,0
                1774101900,0x2,36,hca-shelf,,,0
                1774101900,0x3,1,leaf07,,,0
                1774101900,0x4,2,storage01,,,0
                1774101900,0x5,4,leafnode mlx5_0,,,0
                """).topology;
        assertThat(topology.nodes())
                .extracting(Node::type)
                .containsExactly(NodeType.SWITCH, NodeType.SWITCH, NodeType.SWITCH, NodeType.ADAPTER, NodeType.ADAPTER);
    }

    @Test
    void onlyWhatChangesIsRecordedAgain() {
        Parsed parsed = Parsed.of(HEADER + """
                1774101900,0xa,1,old,0xb,1,0
                1774101901,0xa,1,old,0xb,1,0
                1774101902,0xa,1,new,0xb,1,0
                """);
        assertThat(parsed.recordings.get(1).changes()).isEmpty();
        assertThat(parsed.recordings.get(2).changes()).singleElement().satisfies(change -> {
            assertThat(change.nodes()).extracting(Node::name).containsExactly("new");
            assertThat(change.ports()).isEmpty();
        });
    }

    @Test
    void aNameComesBackThroughAPortThatMissedTheRenaming() {
        assertThat(Parsed.of(HEADER + """
                1774101900,0xa,1,old,,,0
                1774101901,0xa,2,new,,,0
                1774101902,0xa,1,old,,,0
                """).readings).last().asString().contains("[old]");
    }

    @Test
    void withNoQualityColumnAMissedSweepIsAGap() {
        assertThat(Parsed.of("""
                time,guid,port,rcv_err
                1774101900,0xa,1,0
                1774101901,0xa,2,0
                1774101902,0xa,1,0
                1774101903,0xa,1,0
                """).readings)
                .extracting(reading -> reading.endsWith("gap"))
                .containsExactly(false, false, true, false);
    }
}
