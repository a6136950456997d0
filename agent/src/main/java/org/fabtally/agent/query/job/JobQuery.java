package org.fabtally.agent.query.job;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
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
                        null,
                        String.join(",", selectors),
                        false,
                        ofSelected(JobRange.untilNow(request.range(), request))));
            }
            List<AnsweredJob> jobs = new ArrayList<>();
            List<String> missed = new ArrayList<>();
            for (String text : asked) {
                AskedJob job = AskedJob.parse(text, request.zone(), request.nowMs());
                JobRange.of(job, request)
                        .ifPresentOrElse(range -> jobs.add(one(job, range)), () -> missed.add(job.id()));
                answer.progress(jobs.size() + missed.size(), asked.size());
            }
            if (!missed.isEmpty()) {
                String finding = missed.size() == 1
                        ? "Job " + missed.get(0) + " did not run within --from and --to"
                        : "%,d jobs did not run within --from and --to".formatted(missed.size());
                if (jobs.isEmpty()) {
                    throw new UsageException(finding + ". Leave those out, or for another time name hosts instead.");
                }
                answer.note(finding + ", and got no report.");
            }
            return jobs;
        }

        private AnsweredJob one(AskedJob job, TimeRange range) {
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
