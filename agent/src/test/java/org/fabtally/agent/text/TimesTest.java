package org.fabtally.agent.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.fabtally.model.history.TimeRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
    private static final ZoneId PARIS = ZoneId.of("Europe/Paris");
    private static final long NOW = Instant.parse("2026-03-10T12:00:00Z").toEpochMilli();

    @ParameterizedTest
    @CsvSource({
        "2026-03-01T14:00:00Z, 2026-03-01T14:00:00.000Z",
        "2026-03-01t14:00:00.25+05:30, 2026-03-01T08:30:00.250Z",
        "2026-03-01T14:00-0800, 2026-03-01T22:00:00.000Z",
        "20260301T140000Z, 2026-03-01T14:00:00.000Z",
        "2026-03-01 14:00, 2026-03-01T13:00:00.000Z",
        "2026-07-01 9:05:07, 2026-07-01T07:05:07.000Z",
        "2026-03-01 14:00:00 UTC, 2026-03-01T14:00:00.000Z",
        "2026-03-01, 2026-02-28T23:00:00.000Z",
        "20260301, 2026-02-28T23:00:00.000Z",
        "1772373600, 2026-03-01T14:00:00.000Z",
        "1772373600.5, 2026-03-01T14:00:00.500Z",
        "0, 1970-01-01T00:00:00.000Z",
        "today, 2026-03-09T23:00:00.000Z",
        "Yesterday, 2026-03-08T23:00:00.000Z",
        "yesterday 14:00, 2026-03-09T13:00:00.000Z",
        "tomorrow 8:30, 2026-03-11T07:30:00.000Z",
        "9:15, 2026-03-10T08:15:00.000Z",
        "13:00:00, 2026-03-10T12:00:00.000Z",
        "13:00:01, 2026-03-09T12:00:01.000Z",
        "now, 2026-03-10T12:00:00.000Z",
        "-2h, 2026-03-10T10:00:00.000Z",
        "+2h, 2026-03-10T14:00:00.000Z",
        "now+1d, 2026-03-11T12:00:00.000Z",
        "now-1d1h30m, 2026-03-09T10:30:00.000Z",
        "-100y, 1970-01-01T00:00:00.000Z"
    })
    void readsEveryFormInTheClientsZone(String text, String utc) {
        assertThat(Times.utc(Times.parse("--from", text, Times.Day.START, PARIS, NOW)))
                .isEqualTo(utc);
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-01 14:00, 17:00, 2026-03-01T16:00:00.000Z",
        "2026-03-01 22:00, 6:00, 2026-03-02T05:00:00.000Z",
        "2026-03-28 22:00, 22:00, 2026-03-29T20:00:00.000Z",
        "2026-03-01 14:00, yesterday, 2026-03-09T23:00:00.000Z"
    })
    void aTimeOfDayAsAnEndFollowsTheStart(String start, String end, String utc) {
        long startMs = Times.parse("--from", start, Times.Day.START, PARIS, NOW);
        assertThat(Times.utc(Times.parseEnd("--to", end, startMs, PARIS, NOW))).isEqualTo(utc);
    }

    /** With SLURM_TIME_FORMAT=relative, sacct prints the times of its own day without a date. */
    @ParameterizedTest
    @ValueSource(strings = {"14:00:00", "today", "now", "-2h"})
    void aTimeInAFileMustCarryItsDate(String text) {
        assertThatThrownBy(() -> Times.parseDated("", text, PARIS)).isInstanceOf(UsageException.class);
    }

    @Test
    void aDateAsAnEndIsThatDaysEndEvenWhenTheClocksChange() {
        long start = Times.parse("--from", "2026-03-29", Times.Day.START, PARIS, NOW);
        long end = Times.parse("--to", "2026-03-29", Times.Day.END, PARIS, NOW);
        assertThat(Duration.ofMillis(end - start)).hasHours(23);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "soon",
                "25:00",
                "todays",
                "yesterday noon",
                "2026",
                "01/02/2026",
                "2026-02-30",
                "2026-03-01 25:00",
                "-2",
                "2h",
                "1772373600000",
                "-9999y"
            })
    void refusesWhatItWouldHaveToGuess(String text) {
        assertThatThrownBy(() -> Times.parse("--at", text, Times.Day.START, PARIS, NOW))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining("--at '" + text + "'");
    }

    @Property(seed = "1", tries = 200)
    void aWrittenDurationReadsBack(@ForAll @LongRange(max = 6_000_000_000_000L) long millis) {
        assertThat(Durations.parse(Durations.format(millis))).contains(Duration.ofMillis(millis));
    }

    @Test
    void aLengthOfTimeInPlaceOfATimeIsToldHowToSayAgo() {
        assertThatThrownBy(() -> Times.parse("--from", "1d", Times.Day.START, ZoneOffset.UTC, 0))
                .hasMessage(
                        "--from '1d' is a length of time. For that long ago, write '-1d'; for that much later, '+1d'.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1M", "1Y6M", "3 M", "1mo", "6 months"})
    void aMonthIsNeverTakenForAMinute(String length) {
        assertThat(Durations.parse(length)).isEmpty();
        assertThatThrownBy(() -> Times.parse("--from", "-" + length, Times.Day.START, PARIS, NOW))
                .hasMessageEndingWith("Write a month as 30d, and a minute as 1m.");
    }

    @ParameterizedTest
    @CsvSource({"5MIN, 300000", "500MS, 500", "24H, 86400000", "2 Minutes, 120000"})
    void otherUnitsAreReadInAnyCase(String length, long millis) {
        assertThat(Durations.parse(length)).contains(Duration.ofMillis(millis));
    }

    @ParameterizedTest
    @CsvSource({
        "23:00, START, 2026-03-01T22:00:00.000Z",
        "22:00, END, 2026-03-01T21:00:00.000Z",
        "1:00, START, 2026-03-02T00:00:00.000Z",
        "8:00, START, 2026-03-01T07:00:00.000Z",
        "20:00, END, 2026-03-02T19:00:00.000Z"
    })
    void aTimeOfDayIsTakenWithinARangeOrOnTheDayOfItsSide(String text, Times.Day side, String utc) {
        TimeRange night = new TimeRange(
                Instant.parse("2026-03-01T21:00:00Z").toEpochMilli(),
                Instant.parse("2026-03-02T03:00:00Z").toEpochMilli());
        assertThat(Times.utc(Times.timeOfDayIn("--from", text, night, side, PARIS)))
                .isEqualTo(utc);
    }
}
