package org.fabtally.agent.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;

/** Whatever is taken for a time or a duration is written in a form that reads back as the same. */
public final class TimeFuzz implements FuzzTarget {
    private static final long NOW_MS = 1_800_000_000_000L;
    private static final List<ZoneId> ZONES = Stream.of("UTC", "America/Sao_Paulo", "Pacific/Apia")
            .map(ZoneId::of)
            .toList();

    @Override
    public void accept(byte[] input) {
        String text = new Input(input).text();
        Durations.parse(text).ifPresent(duration -> {
            assertThat(duration).isBetween(Duration.ZERO, Duration.ofDays(200 * 365));
            assertThat(Durations.parse(Durations.format(duration))).contains(duration.truncatedTo(ChronoUnit.MICROS));
        });
        ZONES.forEach(zone -> checkTime(text, zone));
    }

    private static void checkTime(String text, ZoneId zone) {
        long startMs;
        long endMs;
        try {
            startMs = Times.parse("--from", text, Times.Day.START, zone, NOW_MS);
            endMs = Times.parse("--to", text, Times.Day.END, zone, NOW_MS);
        } catch (UsageException e) {
            assertThat(e.getMessage().chars()).noneMatch(Character::isISOControl);
            return;
        }
        assertThat(startMs).isBetween(0L, endMs);
        assertThat(Times.parseEnd("--to", text, startMs, zone, NOW_MS)).isGreaterThanOrEqualTo(endMs);
        assertThat(Times.parse("--to", Times.utc(endMs), Times.Day.START, zone, 0))
                .isEqualTo(endMs);
        // Messages say how long a range is.
        assertThat(Durations.format(endMs)).isNotEmpty();
    }

    @Override
    public List<byte[]> seeds() {
        return Input.seeds(
                "2026-03-01T14:00:00.123Z",
                "2018-11-04 00:30 +05:30",
                "20111230",
                "@1772373600.5",
                "now-1h30m",
                "yesterday 23:59",
                "6:30:15",
                "1.5 days 3µs",
                "199y52w");
    }

    @Override
    public int shortRuns() {
        return 4000;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.text");
    }
}
