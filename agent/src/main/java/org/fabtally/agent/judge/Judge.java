package org.fabtally.agent.judge;

import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.check.CableList;
import org.fabtally.agent.priority.Courtesy;
import org.fabtally.agent.priority.Workers;
import org.fabtally.agent.query.CheckSetup;
import org.fabtally.agent.query.Freshness;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.settings.Settings;
import org.fabtally.analysis.check.Check;
import org.fabtally.analysis.mark.Mark;
import org.fabtally.analysis.mark.Marks;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.history.TimeRange;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the whole fabric on one thread, once for all who are waiting. Any thread may ask. */
public final class Judge implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Judge.class);
    /** Time alone changes a verdict too, as when a grace ends or the sweeps have stopped. */
    private static final long SAME_MOMENT_MS = 1000;

    private final Source source;
    private final ExecutorService thread = Workers.one("fabtally-judge", Courtesy.QUERY);
    private volatile @Nullable Judgement latest;
    private @Nullable CompletableFuture<Judgement> next;
    private boolean closed;

    // The judge's thread only.
    private @Nullable Grounds grounds;
    private List<String> complaintsLogged = List.of();

    private record Grounds(Optional<Long> newestMs, List<Mark> marks, Settings settings) {}

    public Judge(Source source) {
        this.source = source;
    }

    /** However old. Never blocks. */
    public Optional<Judgement> latest() {
        return Optional.ofNullable(latest);
    }

    /** One that knows every sweep, mark and setting there is at this call. It never completes with a failure. */
    public synchronized CompletableFuture<Judgement> fresh() {
        if (closed) {
            return CompletableFuture.completedFuture(unknown("The agent is stopping"));
        }
        CompletableFuture<Judgement> shared = next;
        if (shared == null) {
            CompletableFuture<Judgement> made = new CompletableFuture<>();
            shared = made;
            next = made;
            thread.execute(() -> made.complete(judgeOrSayWhyNot()));
        }
        return shared;
    }

    /** Returns once the store is no longer in use. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        Workers.finish(thread);
    }

    private Judgement judgeOrSayWhyNot() {
        synchronized (this) {
            next = null;
        }
        Judgement made;
        try {
            made = judge();
        } catch (RuntimeException | Error e) {
            made = unknown("The check failed: " + (e instanceof FabtallyException ? e.getMessage() : e));
            if (!(latest instanceof Judgement.Unknown)) {
                LOG.error("Checking the fabric failed", e);
            }
        }
        latest = made;
        return made;
    }

    private Judgement judge() {
        Request request = new Request(source, new Parameters(), new Unheard());
        Settings site = source.settings().get();
        Grounds now =
                new Grounds(source.history().extent().map(TimeRange::toMs), new Marks(source.shelf()).all(), site);
        Judgement last = latest;
        if (last != null && now.equals(grounds) && Math.abs(request.nowMs() - last.timeMs()) < SAME_MOMENT_MS) {
            return last;
        }
        grounds = now;
        Optional<String> doubt = Freshness.doubt(request);
        if (doubt.isPresent()) {
            return new Judgement.Unknown(request.nowMs(), doubt.get());
        }
        List<String> complaints = new ArrayList<>();
        Check check = new Check(source.history(), CheckSetup.settings(request, complaints::add));
        CableList cables = source.siteFiles().cables(site, complaints::add);
        complaints.stream()
                .filter(complaint -> !complaintsLogged.contains(complaint))
                .forEach(LOG::warn);
        complaintsLogged = complaints;
        TimeRange range = request.range();
        return new Judgement.Known(request.nowMs(), range, check.now(range), cables);
    }

    private Judgement unknown(String reason) {
        return new Judgement.Unknown(source.clock().millis(), reason);
    }

    private static final class Unheard implements Answer {
        @Override
        public OutputStream body(String contentType) {
            return OutputStream.nullOutputStream();
        }

        @Override
        public void note(String text) {}

        @Override
        public void progress(long done, long total) {}
    }
}
