package org.fabtally.agent.query.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.fabtally.model.Event;
import org.fabtally.model.history.TimeRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventLimitTest {
    private static final TimeRange WEEK = new TimeRange(0, 7 * 86_400_000L);

    /** On whole minutes, where the slices meet, and often several at once. */
    private final List<Event> events = new Random(1)
            .longs(20_000, 0, WEEK.toMs() / 60_000 + 1)
            .sorted()
            .mapToObj(minute -> new Event(
                    minute * 60_000, minute % 3 == 0 ? Event.Kind.LINK_UP : Event.Kind.LINK_DOWN, 1, 1, "at " + minute))
            .toList();

    private int eventsRead;

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 420_000, 3_600_000, 86_400_000})
    void aLimitKeepsTheEndOfTheWholeAnswer(long stepMs) {
        List<EventDigest.Row> whole = new ArrayList<>();
        digest(stepMs, 0).read(whole::add);

        for (int limit : new int[] {1, 7, whole.size() - 1, whole.size(), whole.size() + 1}) {
            List<EventDigest.Row> newest = new ArrayList<>();
            assertThat(digest(stepMs, limit).read(newest::add)).isEqualTo(limit < whole.size());
            assertThat(newest).isEqualTo(whole.subList(Math.max(0, whole.size() - limit), whole.size()));
        }
    }

    @Test
    void aLimitReadsLittleMoreThanItGives() {
        digest(0, 50).read(row -> {});

        assertThat(eventsRead).isBetween(51, 150);
    }

    private EventDigest digest(long stepMs, int limit) {
        return new EventDigest(this::read, WEEK, event -> true, stepMs, limit);
    }

    private void read(TimeRange range, Consumer<Event> each) {
        for (Event event : events) {
            if (event.timeMs() >= range.fromMs() && event.timeMs() <= range.toMs()) {
                eventsRead++;
                each.accept(event);
            }
        }
    }
}
