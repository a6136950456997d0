package org.fabtally.agent.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import org.fabtally.model.FabtallyException;
import org.fabtally.peers.RealFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobListingTest {
    private static final long NOW_MS = Instant.parse("2026-03-01T18:00:00Z").toEpochMilli();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "JobID|NodeList|Start|End\n71|cn[1-2,5],gpu1|2026-03-01T14:00:00|2026-03-01T15:00:00",
                "End|#jobid|#Start|#NODELIST|#\n2026-03-01T15:00:00|#71|#2026-03-01T14:00:00|#cn[1-2,5],gpu1|#",
                "$ sacct -o JobID,Start\n\nJobID;NodeList;Start;End\n\n71;cn[1-2,5],gpu1;1772373600;1772377200\n$ ",
                "\"JobID\",\"NodeList\",Start,End\n71,\"cn[1-2,5],gpu1\",2026-03-01 14:00,2026-03-01 15:00",
                "JobID\tNodeList\tStart\tElapsed\n71\tcn[1-2,5],gpu1\t2026-03-01T14:00:00\t01:00:00",
                "JobID|JobName|NodeList|Start|End\n71|a|b|cn[1-2,5],gpu1|2026-03-01T14:00:00|2026-03-01T15:00:00",
                "71|run7|cn[1-2,5],gpu1|2026-03-01T13:00:00|2026-03-01T14:00:00|2026-03-01T15:00:00|COMPLETED",
                "71  CANCELLED by 1000  cn[1-2,5],gpu1  2026-03-01T14:00:00  2026-03-01T15:00:00",
                """
                JobID      Account        NodeList               Start                 End
                -------- --------- --------------- ------------------- -------------------
                71                  cn[1-2,5],gpu1 2026-03-01T14:00:00 2026-03-01T15:00:00
                71.batch   physics             cn1 2026-03-01T14:00:00 2026-03-01T15:00:02
                71.exte+   physics  cn[1-2,5],gpu1 2026-03-01T14:00:00 2026-03-01T15:00:00
                72         physics   None assigned                None 2026-03-01T15:00:00
                """
            })
    void everyFormGivesTheSameJob(String text) {
        assertThat(chosen(text)).containsExactly("71 cn[1-2,5],gpu1 2026-03-01T14:00:00Z 2026-03-01T15:00:00Z");
    }

    @Test
    void plainSqueueCountsBackFromNowAndSkipsWhatWaits() {
        String rows = """
                     81_3   batch  two words  ann  R 1-02:00:00      2 cn[1-2]
                       82   batch       job2  bob  R       4:30      1 cn7
                 83_[1-9]   batch       job3  bob PD       0:00      4 (ReqNodeNotAvail, Reserved for maintenance)
                """;

        for (String header : List.of("", "Sun Mar 01\nJOBID PARTITION NAME USER ST TIME NODES NODELIST(REASON)\n")) {
            assertThat(chosen(header + rows))
                    .containsExactly("81_3 cn[1-2] 2026-02-28T16:00:00Z -", "82 cn7 2026-03-01T17:55:30Z -");
        }
    }

    @Test
    void anIdMeansItsTasksAndRunsButAStepOnlyWhenNamed() {
        String text = """
                JobID|JobIDRaw|NodeList|Start|End
                9_1|10|a1|1772373600|1772373601
                9_1|10|a2|1772373700|Unknown
                9_1.0|10.0|a2|1772373701|1772373702
                9_2|11|b1|1772373600|1772373601
                91|91|c1|1772373600|1772373601
                """;

        assertThat(chosen(text, "9"))
                .extracting(job -> job.substring(0, 6))
                .containsExactly("9_1 a1", "9_1 a2", "9_2 b1");
        assertThat(chosen(text, "11")).singleElement().asString().startsWith("9_2 b1");
        assertThat(chosen(text, "9_1.0")).containsExactly("9_1.0 a2 2026-03-01T14:01:41Z 2026-03-01T14:01:42Z");
        assertThatThrownBy(() -> chosen(text, "1")).hasMessageContaining("no job 1 in the text");
    }

    @Test
    void aTimeWithNoZoneIsInTheUsers() {
        JobListing listing =
                new JobListing("JobID|Start\n1|2026-03-01T14:00:00", "the text", ZoneId.of("Asia/Tokyo"), NOW_MS);

        assertThat(text(listing.jobs().get(0).startMs())).isEqualTo("2026-03-01T05:00:00Z");
    }

    @Test
    void whatCannotBeTrustedIsRefusedWithItsLine() {
        String header = "JobID|NodeList|Start|End\n";
        refused(header + "1|cn[001-004,0+|1772373600|1772373601", "line 2 of the text: sacct cut the host list");
        refused(header + "1|cn1|Ystday 14:00|15:00", "SLURM_TIME_FORMAT");
        refused(header + "1|cn1|1772373600|1772373500", "ends before it starts");
        refused(header + "1|cn1|1772373600", "cut short");
        refused(header + "1|None assigned|Unknown|Unknown", "has run yet");
        refused(header, "a header but no job");
        refused("Dear admin, my job was slow.", "No job was found");
        refused("x".repeat(200_000), "limit of 100,000 characters");
    }

    @Test
    void realListingsAreRead() {
        assertThat(chosen(RealFiles.text("squeue.txt")))
                .containsExactly(
                        "45704744 node1321 2025-04-10T13:44:41Z -",
                        "42953390_320 node1303 2025-03-06T21:01:21Z -",
                        "42956774_3 node[1281-1288,1301-1304,1309-1312,1365-1372,1377-1384] 2025-03-07T04:16:04Z -");
        assertThat(chosen(RealFiles.text("sacct-running.txt")))
                .contains("6539191_195 learnnode0423 2023-04-16T16:52:27Z -");
        assertThat(chosen(RealFiles.text("sacct-states.txt")))
                .contains("39125549  2021-04-05T02:07:20Z 2021-04-07T23:59:38Z")
                .noneMatch(job -> job.contains("."));
    }

    private static void refused(String text, String cause) {
        assertThatThrownBy(() -> chosen(text))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContaining(cause);
    }

    private static List<String> chosen(String text, String... ids) {
        return JobChoice.of(new JobListing(text, "the text", ZoneOffset.UTC, NOW_MS).jobs(), List.of(ids), "the text")
                .stream()
                .map(job -> String.join(" ", job.id(), job.hostList(), text(job.startMs()), text(job.endMs())))
                .toList();
    }

    private static String text(OptionalLong timeMs) {
        return timeMs.isPresent() ? Instant.ofEpochMilli(timeMs.getAsLong()).toString() : "-";
    }
}
