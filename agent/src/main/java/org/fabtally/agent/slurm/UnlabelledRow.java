package org.fabtally.agent.slurm;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.fabtally.agent.select.HostList;
import org.fabtally.agent.text.UsageException;

/** Tells the fields of a row that has no header by their looks. */
final class UnlabelledRow {
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d.{0,16}");
    private static final Pattern HOSTS = Pattern.compile("[A-Za-z][\\w.,\\[\\]-]*\\+?");
    private static final Pattern STATE = Pattern.compile("R|PD|CG|RUNNING|PENDING|COMPLETING|SUSPENDED");

    /** JOBID PARTITION NAME USER ST TIME NODES NODELIST, counted from the end since a name may hold spaces. */
    private static final int SQUEUE_TIME_FROM_END = 3;

    private UnlabelledRow() {}

    /**
     * Empty unless the row has a job id.
     *
     * @param hasPassed whether a time is not in the future, as the expected end of a running job is
     */
    static Map<Field, String> read(List<String> cells, Predicate<String> hasPassed) {
        Map<Field, String> row = new EnumMap<>(Field.class);
        Optional<String> id = idIn(cells);
        if (id.isEmpty() || cells.size() < 2) {
            return row;
        }
        row.put(Field.ID, id.get());
        hostsIn(cells).ifPresent(hosts -> row.put(Field.HOSTS, hosts));
        cells.stream().filter(STATE.asMatchPredicate()).findFirst().ifPresent(state -> row.put(Field.STATE, state));
        // Submission and eligibility come before the start, so the latest times are the start and the end.
        List<String> times = cells.stream()
                .filter(TIME.asMatchPredicate().and(hasPassed))
                .sorted(Comparator.reverseOrder())
                .toList();
        boolean ended = times.size() > 1 && !row.containsKey(Field.STATE) && !cells.contains("Unknown");
        if (!times.isEmpty()) {
            row.put(Field.START, times.get(ended ? 1 : 0));
            row.put(Field.END, ended ? times.get(0) : "");
        } else if (row.containsKey(Field.STATE) && cells.size() > SQUEUE_TIME_FROM_END) {
            row.put(Field.ELAPSED, cells.get(cells.size() - SQUEUE_TIME_FROM_END));
        }
        if (cells.contains("None assigned")) {
            row.put(Field.HOSTS, "None assigned");
        }
        return row.size() > 1 ? row : Map.of();
    }

    /** The first field if it can be one, else the first of those with the longest number. */
    private static Optional<String> idIn(List<String> cells) {
        List<String> ids = cells.stream().filter(JobListing::looksLikeId).toList();
        if (ids.isEmpty() || ids.get(0).equals(cells.get(0))) {
            return ids.stream().findFirst();
        }
        return ids.stream().max(Comparator.comparingInt(id -> id.split("\\D", 2)[0].length()));
    }

    /** A job's name can look like a host, so prefer a list whose length the row states, then the longer, then the later. */
    private static Optional<String> hostsIn(List<String> cells) {
        Comparator<String> likelier = Comparator.comparing(
                        (String list) -> cells.contains(Integer.toString(countOf(list))))
                .thenComparingInt(UnlabelledRow::countOf);
        return cells.stream()
                .filter(cell -> HOSTS.matcher(cell).matches() && cell.chars().anyMatch(Character::isDigit))
                .reduce((best, next) -> likelier.compare(next, best) >= 0 ? next : best);
    }

    private static int countOf(String list) {
        try {
            return HostList.hosts(list).size();
        } catch (UsageException notAHostList) {
            return -1;
        }
    }
}
