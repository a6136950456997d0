package org.fabtally.agent.imports;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.fabtally.agent.ReaderFuzz;
import org.fabtally.model.Counter;
import org.fabtally.model.Sweep;
import org.fabtally.peers.fuzz.Input;

/** What a file is taken for is a history that the store would accept: time advances and no total falls. */
public final class ImportFuzz extends ReaderFuzz {
    @Override
    protected void read(byte[] input) {
        Parsed parsed = Parsed.of(input);
        for (int index = 1; index < parsed.recordings.size(); index++) {
            Sweep before = parsed.recordings.get(index - 1).sweep();
            Sweep sweep = parsed.recordings.get(index).sweep();
            assertThat(sweep.info().timeMs()).isGreaterThan(before.info().timeMs());
            for (int id = 0; id < parsed.topology.portCount(); id++) {
                for (Counter counter : Counter.in(sweep.supported(id) & ~Counter.GAUGE_BITS)) {
                    if (Long.compareUnsigned(sweep.total(id, counter), before.total(id, counter)) < 0) {
                        throw new AssertionError(counter + " of port " + id + " falls in sweep " + index);
                    }
                }
            }
        }
    }

    @Override
    public List<byte[]> seeds() {
        return Input.seeds("""
                time,guid,port,node,peer_guid,peer_port,transmit_data_bytes,symbol_error,offset_ms,quality
                2026-03-01T14:00:00.000Z,0xa1,7,"leaf, 1",0xb2,1,1234567,0,3,
                2026-03-01T14:00:00.000Z,0xb2,1,cn1,0xa1,7,18446744073709551615,,4,
                2026-03-01T14:00:10.000Z,0xa1,7,"leaf, 1",0xb2,1,2234567,5,0,reset:symbol_error gap
                """, """
                \uFEFFsep=;\r
                Time;GUID;Port;PortXmitData;PortRcvErrors\r
                13.03.2026 14:00;0xa1;1;1.234.567;N/A\r
                13.03.2026 14:01;0xa1;1;1,3E+07;2\r
                """, "time\tguid\tport\tlink_downed\n1772373600\t0xa1\t1\t1\n1772373601\t0xa1\t1\t0\n");
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.imports");
    }
}
