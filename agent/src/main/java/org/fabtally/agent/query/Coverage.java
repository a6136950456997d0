package org.fabtally.agent.query;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.stream.LongStream;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.text.Durations;
import org.fabtally.agent.text.Times;
import org.fabtally.model.history.TimeRange;

/**
 * The range and resolution that an answer is for.
 *
 * @param resolutionMs zero for every reading
 */
public record Coverage(TimeRange range, long resolutionMs) {
    /** Such as "2026-03-01 13:00:00 to 2026-03-01 14:00:00 UTC, at a resolution of 1m". */
    public String describe(ZoneId zone) {
        String start = range.lengthMs() == 0 ? "" : Times.local(range.fromMs(), zone) + " to ";
        return start
                + Times.localWithZone(range.toMs(), zone)
                + (resolutionMs == 0
                        ? ", at full resolution"
                        : ", at a resolution of " + Durations.format(resolutionMs));
    }

    /** For output whose shape has no room for it: a note, and HTTP headers. Call it before the body. */
    public void announce(Request request, Answer answer) {
        announce(request.zone(), answer);
    }

    public void announce(ZoneId zone, Answer answer) {
        answer.header("Fabtally-From", Times.utc(range.fromMs()));
        answer.header("Fabtally-To", Times.utc(range.toMs()));
        answer.header("Fabtally-Resolution-Ms", Long.toString(resolutionMs));
        answer.note("Covers " + describe(zone) + ".");
    }

    /** Dates in a range are the asker's, but steps are cut by UTC, so a day's row need not be that person's day. */
    public void noteUnevenSteps(long stepMs, ZoneId zone, Answer answer) {
        boolean uneven = stepMs >= Duration.ofHours(1).toMillis()
                && LongStream.of(range.fromMs(), range.toMs())
                        .map(ms -> zone.getRules()
                                        .getOffset(Instant.ofEpochMilli(ms))
                                        .getTotalSeconds()
                                * 1000L)
                        .anyMatch(offsetMs -> offsetMs % stepMs != 0);
        if (uneven) {
            answer.note(("Steps follow UTC, not %s, so a port's first and last rows may be partial. With TZ=UTC,"
                            + " dates and steps agree.")
                    .formatted(Times.zoneName(zone)));
        }
    }

    public void writeTo(Json json) throws IOException {
        json.field("from", Times.utc(range.fromMs()));
        json.field("to", Times.utc(range.toMs()));
        json.field("resolution_ms", resolutionMs);
    }

    /** What to say when a range holds nothing, so that a stopped agent's directory does not look empty. */
    public static String whatIsStored(Request request) {
        Optional<TimeRange> extent = request.history().extent();
        return extent.isEmpty()
                ? "No sweep is stored yet."
                : "Stored readings run from %s to %s."
                        .formatted(
                                Times.local(extent.get().fromMs(), request.zone()),
                                Times.localWithZone(extent.get().toMs(), request.zone()));
    }
}
