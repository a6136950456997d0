package org.fabtally.agent.gate;

import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import org.fabtally.agent.api.Frames;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.check.Verdict;
import org.fabtally.agent.http.Brief;
import org.fabtally.agent.http.Mount;
import org.fabtally.agent.http.Refusal;
import org.fabtally.agent.judge.Judge;
import org.fabtally.agent.judge.Judgement;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.priority.Courtesy;
import org.fabtally.agent.priority.Workers;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.query.findings.CheckAnswer;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * Tells a scheduler whether one host is fit for a job. All hosts share one check of the fabric. Good news may come from
 * an earlier check, the older the larger the fabric, but anything else is confirmed against the newest sweep.
 */
public final class Gate implements AutoCloseable {
    private static final long OLDEST_GOOD_NEWS_MS = 30_000;
    private static final int PORTS_PER_MS_OF_REUSE = 1;
    private static final long OLD_NAMES_KEPT_MS = 60_000;
    private static final int LONGEST_HOST = 255;
    private static final int MOST_WAITING = 16_384;

    private final Source source;
    private final Judge judge;
    private final ExecutorService thread = Workers.one("fabtally-gate", Courtesy.UPKEEP);
    private final Semaphore places = new Semaphore(MOST_WAITING);

    /** The gate's thread only. */
    private @Nullable Indexed indexed;

    private record Indexed(long timeMs, Hosts hosts) {}

    record Ruling(Verdict verdict, long timeMs) {}

    public Gate(Source source, Judge judge) {
        this.source = source;
        this.judge = judge;
    }

    public Mount mount() {
        return Mount.prompt(Frames.API_PATH + "gate", call -> answer(call.parameters()))
                .takes(Set.of("host", "fail-on", "kind", "format"));
    }

    @Override
    public void close() {
        Workers.finish(thread);
    }

    private CompletableFuture<Brief> answer(Parameters parameters) {
        String host = parameters.get("host").orElse("").strip();
        if (host.isEmpty()
                || host.length() > LONGEST_HOST
                || parameters.all("host").size() > 1) {
            throw new UsageException("The gate needs one host, as in gate?host=cn001. For several, ask check.");
        }
        CheckAnswer form = CheckAnswer.of(parameters, ZoneOffset.UTC, 0);
        if (form.format() == Format.CSV) {
            throw new UsageException("The gate's format is table, which is one line and the default, or json.");
        }
        boolean json = parameters.get("format").isPresent() && form.format() == Format.JSON;
        if (!places.tryAcquire()) {
            throw new Refusal(503, "The gate is busy. Ask again in a moment.");
        }
        return rule(host, form)
                .whenComplete((ruling, fault) -> places.release())
                .thenApply(ruling -> brief(ruling, json));
    }

    CompletableFuture<Ruling> rule(String host, CheckAnswer form) {
        return CompletableFuture.supplyAsync(() -> goodNews(host, form), thread)
                .thenCompose(early -> early.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> judge.fresh().thenApplyAsync(fresh -> ruling(fresh, host, form), thread)));
    }

    private Optional<Ruling> goodNews(String host, CheckAnswer form) {
        return judge.latest()
                .flatMap(Judgement::known)
                .filter(known -> Math.abs(source.clock().millis() - known.timeMs())
                        < Math.min(
                                OLDEST_GOOD_NEWS_MS, known.report().topology().portCount() / PORTS_PER_MS_OF_REUSE))
                .map(known -> ruling(known, host, form))
                .filter(ruling -> ruling.verdict().status() == Verdict.Status.OK);
    }

    private Ruling ruling(Judgement judgement, String host, CheckAnswer form) {
        if (judgement instanceof Judgement.Unknown unknown) {
            return new Ruling(Verdict.unknown(unknown.reason()), unknown.timeMs());
        }
        Judgement.Known known = judgement.known().orElseThrow();
        BitSet ports = hostsOf(known).portsOf(host);
        return new Ruling(
                ports.isEmpty()
                        ? Verdict.unknown("No port matches " + host)
                        : Verdict.of(
                                known.report().about(ports).ofKinds(form.kinds()), form.failOn(), Optional.empty()),
                known.timeMs());
    }

    private Hosts hostsOf(Judgement.Known known) {
        Indexed index = indexed;
        if (index == null
                || Math.abs(index.timeMs - known.timeMs()) > OLD_NAMES_KEPT_MS
                || !index.hosts.isOf(known.report().topology())) {
            index = new Indexed(
                    known.timeMs(),
                    new Hosts(source.history(), known.range(), known.report().topology()));
            indexed = index;
        }
        return index.hosts;
    }

    private static Brief brief(Ruling ruling, boolean json) {
        Verdict verdict = ruling.verdict();
        // A headline holds nothing that JSON would have to escape.
        String body = json
                ? "{\"status\":\"%s\",\"exit_status\":%d,\"headline\":\"%s\",\"time\":\"%s\"}"
                        .formatted(
                                verdict.status().label(),
                                verdict.exitStatus(),
                                verdict.headline(),
                                Times.utc(ruling.timeMs()))
                : verdict.headline();
        return new Brief(
                json ? Json.CONTENT_TYPE : Text.CONTENT_TYPE,
                Map.of("Fabtally-Status", verdict.status().label()),
                (body + "\n").getBytes(StandardCharsets.UTF_8));
    }
}
