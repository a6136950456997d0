package org.fabtally.agent.perfmgr;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.fabtally.agent.StoredFuzz;
import org.fabtally.agent.perfmgr.MissingNodes.Fate;

/** A list of missing nodes that is read is stored again without change. */
public final class MissingNodesFuzz extends StoredFuzz<Map<Long, Fate>> {
    @Override
    protected Map<Long, Fate> read(byte[] input) {
        return MissingNodes.decode(input);
    }

    @Override
    protected void check(Map<Long, Fate> fates, byte[] input) {
        assertThat(read(MissingNodes.encode(fates, Fate::removed))).isEqualTo(fates);
    }

    @Override
    public List<byte[]> seeds() {
        return List.of(MissingNodes.encode(Map.of(0xA1L, new Fate(1000, true)), Fate::removed));
    }

    @Override
    public int shortRuns() {
        return 300;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.perfmgr");
    }
}
