package org.fabtally.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.fabtally.emulator.EmulatedFabric;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.peers.fuzz.Input;

/** Whatever is taken for a topology can be emulated. */
public final class TopologyFuzz extends ReaderFuzz {
    @Override
    protected void read(byte[] input) {
        EmulatedFabric fabric = new EmulatedFabric(Blueprints.parse(new Input(input).text(), "file"), 1, () -> 0);
        assertThat(fabric.port(fabric.localPort()).key()).isEqualTo(fabric.localPort());
    }

    @Override
    public List<byte[]> seeds() {
        return Input.seeds("""
                # Initiated from node 00000000000000b0 port 00000000000000b1
                vendid=0x2c9
                sysimgguid=0xc0
                switchguid=0xa0(a0)
                Switch\t24 "S-00000000000000a0"\t# "leaf" enhanced port 0 lid 7 lmc 0
                [13][ext 6]\t"H-00000000000000b0"[1](b1) \t# "cn1" lid 8 4xEDR

                caguid=0xb0
                Ca\t2 "H-00000000000000b0"\t# "cn1"
                [1](b1) \t"S-00000000000000a0"[13]\t# lid 8 lmc 2 "leaf" lid 7 4xEDR
                """, """
                SW 4 1 0x00000000000000a0 4x EDR - CA 5 1 0x00000000000000b1 ( 'leaf' - 'cn1' )
                CA 5 1 0x00000000000000b1 4x EDR - SW 4 1 0x00000000000000a0 ( 'cn1' - 'leaf' )
                """, """
                Switch 4 "top"
                [2] "one"[1] w=12 s=4

                Hca 1 "one"
                """, """
                <?xml version="1.0"?><Report><LinkSummary><Link><Rate>75g</Rate>
                <Port><NodeDesc>cn1 hfi1_0</NodeDesc><NodeType>FI</NodeType></Port>
                <Port><NodeGUID>0x11</NodeGUID><NodeType>SW</NodeType><PortNum>7</PortNum></Port>
                </Link></LinkSummary></Report>
                """);
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.emulator.blueprint");
    }
}
