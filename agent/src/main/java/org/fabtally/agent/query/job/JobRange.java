package org.fabtally.agent.query.job;

import java.util.Optional;
import java.util.OptionalLong;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.TimeRange;

/** The time over which a job is judged: its own, with --from and --to in the place of its start and end. */
final class JobRange {
    private JobRange() {}

    /** Empty if those leave nothing of the job, since a verdict would then be about other work. */
    static Optional<TimeRange> of(AskedJob job, Request request) {
        OptionalLong from = request.from();
        if (job.startMs().isEmpty() && from.isEmpty()) {
            throw new FabtallyException(
                    "Job %s comes with no start. List it with the columns Start and End, or give --from."
                            .formatted(job.id()));
        }
        long startMs = job.startMs().orElseGet(from::getAsLong);
        TimeRange own = new TimeRange(startMs, Math.max(startMs, job.endMs().orElse(request.nowMs())));
        long fromMs = onItsDay("from", Times.Day.START, own, request).orElse(from.orElse(startMs));
        OptionalLong to = from.isEmpty() ? onItsDay("to", Times.Day.END, own, request) : OptionalLong.empty();
        to = to.isPresent() ? to : request.toAfter(fromMs);
        if ((from.isPresent() && fromMs > job.endMs().orElse(Long.MAX_VALUE)) || to.orElse(startMs) < startMs) {
            return Optional.empty();
        }
        long toMs = to.orElse(job.endMs().orElse(Math.max(fromMs, request.nowMs())));
        if (fromMs > toMs) {
            throw new UsageException("The range of job %s runs backwards, from %s to %s. Check --from and --to."
                    .formatted(
                            job.id(), Times.local(fromMs, request.zone()), Times.localWithZone(toMs, request.zone())));
        }
        return Optional.of(untilNow(new TimeRange(fromMs, toMs), request));
    }

    static TimeRange untilNow(TimeRange range, Request request) {
        return new TimeRange(range.fromMs(), Math.max(range.fromMs(), Math.min(range.toMs(), request.nowMs())));
    }

    /** Empty unless the parameter is a time of day alone. */
    private static OptionalLong onItsDay(String name, Times.Day side, TimeRange job, Request request) {
        return request.parameters().get(name).filter(Times::lacksItsDay).stream()
                .mapToLong(text -> Times.timeOfDayIn("--" + name, text, job, side, request.zone()))
                .findFirst();
    }
}
