package org.fabtally.agent.query.job;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.query.CheckSetup;
import org.fabtally.agent.query.Coverage;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Query;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.select.HostList;
import org.fabtally.agent.select.Selectors;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.analysis.check.CheckSettings;
import org.fabtally.analysis.job.JobAnalysis;
import org.fabtally.analysis.job.JobReport;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.Topology;
import org.fabtally.model.history.TimeRange;

/** Whether the fabric affected one job or several. */
public final class JobQuery implements Query {
    private static final Pattern HOST_LIST = Pattern.compile("(?!0[xX])[\\w.,\\[\\]-]+");

    @Override
    public Set<String> parameters() {
        return Set.of("job", "select", "from", "to", "format");
    }

    @Override
    public void answer(Request request, Answer answer) throws IOException {
        Format format = Output.format(request);
        List<AnsweredJob> jobs = new Asking(request, answer).all(answer);
        if (jobs.stream().anyMatch(job -> isOutsideHistory(request, job.report().range()))) {
            answer.note(Coverage.whatIsStored(request));
        }
        switch (format) {
            case TABLE -> new JobText(Output.text(answer), request.zone()).write(jobs);
            case JSON -> JobData.json(Output.json(answer), jobs);
            case CSV -> JobData.csv(answer, jobs);
        }
    }

    private static boolean isOutsideHistory(Request request, TimeRange range) {
        return request.history()
                .extent()
                .map(stored -> range.fromMs() < stored.fromMs() || range.fromMs() >= stored.toMs())
                .orElse(true);
    }

    private static final class Asking {
        private final Request request;
        private final List<String> selectors;
        private final CheckSettings settings;

        Asking(Request request, Answer answer) {
            this.request = request;
            selectors = request.parameters().all("select");
            settings = CheckSetup.settings(request, answer::note);
        }

        List<AnsweredJob> all(Answer answer) {
            List<String> asked = request.parameters().all("job");
            if (asked.size() > AskedJob.MOST_AT_ONCE || (asked.isEmpty() && selectors.isEmpty())) {
                throw new UsageException(
                        "job takes hosts in select, or from 1 to %d values of job.".formatted(AskedJob.MOST_AT_ONCE));
            }
            if (asked.isEmpty()) {
                return List.of(new AnsweredJob(
                        null, String.join(",", selectors), false, ofSelected(untilNow(request.range()))));
            }
            List<AnsweredJob> jobs = new ArrayList<>();
            for (String text : asked) {
                jobs.add(one(AskedJob.parse(text, request.zone(), request.nowMs())));
                answer.progress(jobs.size(), asked.size());
            }
            return jobs;
        }

        private AnsweredJob one(AskedJob job) {
            TimeRange range = rangeOf(job);
            boolean running = job.endMs().orElse(Long.MAX_VALUE) > request.nowMs() && !has("to");
            if (!selectors.isEmpty()) {
                return new AnsweredJob(job.id(), String.join(",", selectors), running, ofSelected(range));
            }
            if (job.hostList().isBlank()) {
                throw new FabtallyException(
                        "Job %s comes with no hosts. List it with the column NodeList, or name its hosts as well."
                                .formatted(job.id()));
            }
            return new AnsweredJob(
                    job.id(), job.hostList(), running, analysis(range).report(HostList.hosts(job.hostList())));
        }

        /** --from and --to replace the job's own times. */
        private TimeRange rangeOf(AskedJob job) {
            if (job.startMs().isEmpty() && !has("from")) {
                throw new FabtallyException(
                        "Job %s comes with no start. List it with the columns Start and End, or give --from."
                                .formatted(job.id()));
            }
            long startMs = job.startMs().orElseGet(() -> request.from().getAsLong());
            TimeRange own = new TimeRange(startMs, Math.max(startMs, job.endMs().orElse(request.nowMs())));
            long fromMs = onItsDay("from", own).orElseGet(() -> request.from().orElse(startMs));
            long toMs = (has("from") ? OptionalLong.empty() : onItsDay("to", own))
                    .orElseGet(() ->
                            request.toAfter(fromMs).orElse(job.endMs().orElse(Math.max(fromMs, request.nowMs()))));
            if (fromMs > toMs) {
                throw new UsageException("The range of job %s runs backwards, from %s to %s. Check --from and --to."
                        .formatted(
                                job.id(),
                                Times.local(fromMs, request.zone()),
                                Times.localWithZone(toMs, request.zone())));
            }
            if (toMs < own.fromMs() || fromMs > job.endMs().orElse(Long.MAX_VALUE)) {
                throw new UsageException(
                        "Job %s ran from %s to %s, outside --from and --to. For another time, name its hosts in its place."
                                .formatted(
                                        job.id(),
                                        Times.local(own.fromMs(), request.zone()),
                                        Times.localWithZone(own.toMs(), request.zone())));
            }
            return untilNow(new TimeRange(fromMs, toMs));
        }

        /** Empty unless the parameter is a time of day alone. */
        private OptionalLong onItsDay(String name, TimeRange job) {
            return request.parameters().get(name).filter(Times::lacksItsDay).stream()
                    .mapToLong(text -> Times.timeOfDayNear("--" + name, text, job, request.zone()))
                    .findFirst();
        }

        private TimeRange untilNow(TimeRange range) {
            return new TimeRange(range.fromMs(), Math.max(range.fromMs(), Math.min(range.toMs(), request.nowMs())));
        }

        /** A typed selector that matches nothing is a slip, unlike a host of Slurm's that has no adapter. */
        private JobReport ofSelected(TimeRange range) {
            JobAnalysis analysis = analysis(range);
            Topology newest = request.history().topology();
            Set<String> hosts = new LinkedHashSet<>();
            for (String selector : selectors) {
                BitSet ports = Selectors.over(request.history(), range, request::groups)
                        .select(List.of(selector))
                        .ports();
                if (ports.stream().allMatch(id -> isSwitch(newest, id))) {
                    throw new FabtallyException(
                            Spelling.quote(selector) + " names only switches. Name the job's hosts.");
                }
                if (HOST_LIST.matcher(selector).matches()) {
                    hosts.addAll(HostList.hosts(selector));
                } else {
                    ports.stream()
                            .mapToObj(
                                    id -> analysis.hostOf(newest.port(id).key().guid()))
                            .flatMap(Optional::stream)
                            .sorted()
                            .forEach(hosts::add);
                }
            }
            return analysis.report(List.copyOf(hosts));
        }

        private static boolean isSwitch(Topology topology, int portId) {
            var node = topology.node(topology.port(portId).key().guid());
            return node != null && node.isSwitch();
        }

        private JobAnalysis analysis(TimeRange range) {
            return new JobAnalysis(request.history(), range, settings);
        }

        private boolean has(String parameter) {
            return request.parameters().get(parameter).isPresent();
        }
    }
}
