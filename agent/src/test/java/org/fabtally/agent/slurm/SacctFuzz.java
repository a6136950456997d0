package org.fabtally.agent.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.util.List;
import org.fabtally.agent.ReaderFuzz;
import org.fabtally.peers.fuzz.Input;

/** Whatever times a listing gives its jobs lie after 1970. */
public final class SacctFuzz extends ReaderFuzz {
    private static final ZoneId ZONE = ZoneId.of("Europe/Zurich");

    @Override
    protected void read(byte[] input) {
        for (SlurmJob job : new JobListing(new Input(input).text(), "it", ZONE, 1_800_000_000_000L).jobs()) {
            assertThat(job.startMs().orElse(0)).isNotNegative();
            assertThat(job.endMs().orElse(0)).isNotNegative();
        }
    }

    @Override
    public List<byte[]> seeds() {
        return Input.seeds("""
                JobID           NodeList               Start                 End
                -------- --------------- ------------------- -------------------
                71        cn[1-2,5],gpu1 2026-03-01T14:00:00 2026-03-01T15:00:00
                72         None assigned                None 2026-03-01T15:00:00
                """, """
                JobID|JobIDRaw|NodeList|Start|End|Elapsed
                9_1|10|a1|1772373600|Unknown|1-02:00:00
                9_1.0|10.0|a2|1772373701|1772373702|00:01
                """, """
                JOBID PARTITION NAME USER ST TIME NODES NODELIST(REASON)
                81_3 batch job ann R 1-02:00:00 2 cn[1-2]
                """, "82 batch job2 bob R 4:30 1 cn7\n", """
                JobId=7 JobName=x
                   JobState=RUNNING StartTime=2026-03-01T14:00:00 EndTime=Unknown
                   NodeList=cn[1-4]
                """);
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.slurm");
    }

    /** An unlabelled field may be tried as a list of the most hosts. */
    @Override
    public long allocationBytesMax() {
        return 256 << 20;
    }
}
