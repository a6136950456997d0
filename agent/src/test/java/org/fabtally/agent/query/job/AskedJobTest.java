package org.fabtally.agent.query.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

class AskedJobTest {
    @Test
    void anEndWithoutItsDayFollowsTheStart() {
        long noonMs = Instant.parse("2026-03-01T12:00:00Z").toEpochMilli();
        assertThat(AskedJob.parse("7|09:00|17:00|cn1", ZoneOffset.UTC, noonMs).asParameter())
                .isEqualTo("7|2026-03-01T09:00:00.000Z|2026-03-01T17:00:00.000Z|cn1");
    }
}
