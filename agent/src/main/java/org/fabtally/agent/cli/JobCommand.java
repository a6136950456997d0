package org.fabtally.agent.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.query.job.AskedJob;
import org.fabtally.agent.service.Route;
import org.fabtally.agent.slurm.JobChoice;
import org.fabtally.agent.slurm.JobListing;
import org.fabtally.agent.slurm.Sacct;
import org.fabtally.agent.slurm.SlurmJob;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.UserText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "job",
        description = {
            "Tell whether the fabric affected a job.",
            "Name it by its id, by its hosts and a range, or by what sacct or squeue printed."
        },
        footer = {
            "  fabtally job 4711",
            "  fabtally job 'cn[001-064]' --from '2026-03-01 14:00' --to '2026-03-01 18:30'",
            "  fabtally job --file jobs.txt",
            "  squeue --me | fabtally job -"
        })
final class JobCommand extends QueryCommand {
    private static final String STANDARD_INPUT = "-";

    @CommandLine.Parameters(
            paramLabel = "JOB",
            description = "A Slurm job id, a host list or another selector of hosts, or - for --file -.")
    List<String> arguments = new ArrayList<>();

    @Option(
            names = "--file",
            paramLabel = "FILE",
            order = 1,
            description = "What sacct or squeue printed; - for standard input. Job ids choose from it.")
    @Nullable
    String file;

    @Option(names = "--select", paramLabel = "SELECTOR", order = 110, description = "Hosts, as in an argument.")
    List<String> hosts = new ArrayList<>();

    @Mixin
    RangeOptions range = new RangeOptions();

    @Mixin
    FormatOption format = new FormatOption();

    private List<SlurmJob> jobs = List.of();

    @Override
    protected int run(Terminal terminal) throws IOException {
        Mistakes.refuseFileNames(arguments, "txt|csv|tsv|out|log", "--file");
        List<String> ids = new ArrayList<>();
        for (String argument : arguments) {
            if (argument.equals(STANDARD_INPUT)) {
                file = argument;
            } else {
                (SlurmJob.isId(argument) ? ids : hosts).add(argument);
            }
        }
        if (file != null || !ids.isEmpty()) {
            jobs = listed(terminal, ids);
            requireFewEnough();
        } else if (hosts.isEmpty()) {
            throw new UsageException("Name a job: by its id, by its hosts with --from and --to, or with --file.");
        }
        return super.run(terminal);
    }

    @Override
    protected Route route() {
        return Route.JOB;
    }

    @Override
    protected void addTo(Parameters parameters) {
        for (SlurmJob job : jobs) {
            parameters.add("job", new AskedJob(job.id(), job.startMs(), job.endMs(), job.hostList()).asParameter());
        }
        parameters.addAll("select", hosts);
        range.addTo(parameters);
        format.addTo(parameters);
    }

    private List<SlurmJob> listed(Terminal terminal, List<String> ids) throws IOException {
        long printedMs = System.currentTimeMillis();
        String origin;
        String text;
        if (file == null) {
            origin = Sacct.ORIGIN;
            text = new Sacct(terminal.environment(), Sacct.USUAL_DEADLINE).list(ids);
        } else if (file.equals(STANDARD_INPUT)) {
            origin = "standard input";
            text = UserText.read(System.in, origin, JobListing.LARGEST_BYTES);
        } else {
            Path path = Path.of(file);
            origin = "the job listing " + file;
            text = UserText.read(path, "the job listing", JobListing.LARGEST_BYTES);
            printedMs =
                    Files.isRegularFile(path) ? Files.getLastModifiedTime(path).toMillis() : printedMs;
        }
        JobListing listing = new JobListing(text, origin, terminal.zone(), printedMs);
        if (listing.isGuessed()) {
            terminal.say("Some columns had no heading and were told by their looks. Check the hosts and times below.");
        }
        return JobChoice.of(listing.jobs(), ids, origin);
    }

    private void requireFewEnough() {
        if (jobs.size() > AskedJob.MOST_AT_ONCE) {
            throw new FabtallyException("That is %,d jobs, and the limit is %,d at once. Name some by their ids."
                    .formatted(jobs.size(), AskedJob.MOST_AT_ONCE));
        }
    }
}
