package org.fabtally.agent.slurm;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.fabtally.model.FabtallyException;

/** Picks the jobs to report on from a listing. */
public final class JobChoice {
    private JobChoice() {}

    /**
     * Steps count as their job unless they are asked for, and jobs that never ran are left out.
     *
     * @param wanted ids; none for all
     * @param origin how messages call the listing
     */
    public static List<SlurmJob> of(List<SlurmJob> listed, List<String> wanted, String origin) {
        if (wanted.isEmpty() && listed.isEmpty()) {
            throw new FabtallyException("There is a header but no job in " + origin + ". Check Slurm's options.");
        }
        if (wanted.isEmpty()) {
            return ran(wholeJobs(listed), "No job in " + origin + " has run yet.");
        }
        List<SlurmJob> chosen = new ArrayList<>();
        for (String id : wanted) {
            List<SlurmJob> parts =
                    listed.stream().filter(job -> job.isPartOf(id)).toList();
            if (parts.isEmpty()) {
                throw new FabtallyException("There is no job %s in %s. Check the id.".formatted(id, origin));
            }
            chosen.addAll(ran(id.contains(".") ? parts : wholeJobs(parts), "Job " + id + " has not run."));
        }
        return chosen.stream().distinct().toList();
    }

    private static List<SlurmJob> ran(List<SlurmJob> jobs, String otherwise) {
        List<SlurmJob> ran =
                jobs.stream().filter(job -> !job.waiting()).distinct().toList();
        if (ran.isEmpty()) {
            throw new FabtallyException(otherwise + " Ask about one that has started.");
        }
        return ran;
    }

    /** A requeued job keeps a row for each run. */
    private static List<SlurmJob> wholeJobs(List<SlurmJob> rows) {
        Map<String, List<SlurmJob>> byJob = rows.stream()
                .collect(Collectors.groupingBy(SlurmJob::parentId, LinkedHashMap::new, Collectors.toList()));
        List<SlurmJob> jobs = new ArrayList<>();
        byJob.forEach((id, own) -> {
            List<SlurmJob> runs = own.stream().filter(row -> !row.isStep()).toList();
            jobs.addAll(runs.isEmpty() ? List.of(spanning(id, own)) : runs);
        });
        return jobs;
    }

    private static SlurmJob spanning(String id, List<SlurmJob> steps) {
        boolean runs = steps.stream().anyMatch(step -> step.endMs().isEmpty());
        return new SlurmJob(
                id,
                id,
                steps.stream()
                        .map(SlurmJob::hostList)
                        .filter(hosts -> !hosts.isEmpty())
                        .distinct()
                        .collect(Collectors.joining(",")),
                steps.stream().flatMapToLong(step -> step.startMs().stream()).min(),
                runs
                        ? OptionalLong.empty()
                        : steps.stream()
                                .flatMapToLong(step -> step.endMs().stream())
                                .max(),
                steps.stream().allMatch(SlurmJob::waiting));
    }
}
