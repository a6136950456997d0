package org.fabtally.agent.query.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.collect.election.Role;
import org.fabtally.agent.collect.loop.CollectorStatus;
import org.fabtally.agent.collect.loop.CollectorStatus.State;
import org.fabtally.agent.collect.tally.HardwareValues;
import org.fabtally.agent.query.Freshness;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.agent.standby.GroupStatus;
import org.fabtally.analysis.wait.DetailBook;
import org.fabtally.model.Sweep;
import org.fabtally.model.SweepInfo;
import org.fabtally.model.history.Recording;
import org.fabtally.storage.Store;
import org.fabtally.storage.StoreSettings;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The verdict of an agent that is not simply collecting under a good clock. */
class VerdictTest {
    private static final long SWEPT_MS = 1_800_000_000_000L;
    private static final long AHEAD_MS = 7_200_000;

    @TempDir
    Path folder;

    private Store store;

    private void sweep(long freeFloorBytes) {
        store = Store.open(folder.resolve("data"), StoreSettings.DEFAULTS.withFreeFloorBytes(freeFloorBytes));
        SweepInfo info = new SweepInfo(1, SWEPT_MS, 10_000, 1000, 0, 0, 0, SweepInfo.Latency.NONE);
        store.append(new Recording(List.of(), new Sweep(info, List.of()), List.of(), Map.of()), () -> 1000);
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void sweepsThatAreDatedAheadOfTheClockStillGrowStale() {
        sweep(0);
        Running agent = new Running(State.COLLECTING, AHEAD_MS, Optional.empty());

        Request soon = at(SWEPT_MS - AHEAD_MS + 5000, agent);
        assertThat(Freshness.doubt(soon)).isEmpty();
        assertThat(paceOf(soon).verdict()).isEqualTo(Pace.Verdict.KEEPING_UP);

        Request late = at(SWEPT_MS - AHEAD_MS + 50_000, agent);
        assertThat(Freshness.doubt(late)).get().asString().contains("50 s old");
        assertThat(paceOf(late).verdict()).isEqualTo(Pace.Verdict.FALLING_BEHIND);

        assertThat(Freshness.doubt(at(SWEPT_MS + 5000, agent)))
                .as("the clock has caught up")
                .isEmpty();
        assertThat(Freshness.doubt(at(SWEPT_MS - AHEAD_MS, null)))
                .get()
                .asString()
                .contains("no agent is running");
    }

    @ParameterizedTest
    @CsvSource({
        "STANDBY,  https://a, '',             Keeping up: This standby has caught up with its master.",
        "STANDBY,  https://a, It catches up., FALLING BEHIND: It catches up.",
        "STANDBY,  '',        It waits.,      NOT RECORDING: It waits.",
        "INACTIVE, https://a, They differ.,   NOT RECORDING: They differ.",
        "MASTER,   '',        '',             NOT RECORDING: The agent is about to collect."
    })
    void aStandbyRecordsOnlyWhileItFollowsAMaster(Role role, String master, String trouble, String headline) {
        sweep(0);
        GroupStatus group = new GroupStatus(role, 0, master, trouble, "", "", List.of());

        assertThat(paceOf(at(SWEPT_MS, new Running(State.STANDBY, 0, Optional.of(group))))
                        .headline())
                .isEqualTo(headline);
    }

    @Test
    void aFullDiskIsNotRecording() {
        sweep(Long.MAX_VALUE / 4);

        assertThat(paceOf(at(SWEPT_MS, new Running(State.COLLECTING, 0, Optional.empty())))
                        .headline())
                .startsWith("NOT RECORDING: Recording is paused.");
    }

    private Pace paceOf(Request request) {
        return Pace.of(request, store.status());
    }

    private Request at(long wallMs, @Nullable Running agent) {
        Settings settings = Settings.withoutFile(Site.of(null, null, Map.of("HOME", folder.toString())), Map.of());
        Source source =
                new Source(folder, store, InstantSource.fixed(Instant.ofEpochMilli(wallMs)), () -> settings, agent);
        return new Request(source, new Parameters(), new Answer() {
            @Override
            public void note(String text) {}

            @Override
            public OutputStream body(String contentType) {
                return OutputStream.nullOutputStream();
            }

            @Override
            public void progress(long done, long total) {}
        });
    }

    private record Running(State state, long aheadMs, Optional<GroupStatus> groupStatus) implements Source.LiveAgent {
        @Override
        public CollectorStatus collector() {
            return new CollectorStatus(state, "", null, 10_000, 0, 0, Map.of("clock_ahead_ms", aheadMs));
        }

        @Override
        public long startedMs() {
            return 0;
        }

        @Override
        public Optional<String> url() {
            return Optional.empty();
        }

        @Override
        public DetailBook details() {
            throw new AssertionError("a verdict needs no details");
        }

        @Override
        public long logLinesDropped() {
            return 0;
        }

        @Override
        public Optional<HardwareValues> hardware() {
            return Optional.empty();
        }
    }
}
