package org.fabtally.agent.slurm;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.agent.text.Spelling;
import org.fabtally.agent.text.Times;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.UserText;

/** Reads what sacct and squeue print: in columns or with any separator, with a header or without. */
public final class JobListing {
    public static final int LARGEST_BYTES = 32 << 20;

    private static final int LONGEST_LINE = 100_000;
    private static final String ADVICE = "Use the output of: sacct -P -o JobID,NodeList,Start,End";
    private static final Pattern ID = Pattern.compile("\\d{1,10}(?:_\\[[^]]*]?|[_+]\\d{1,10})?(?:\\.\\w+)?\\+?");
    private static final Pattern GROUPED_DIGITS = Pattern.compile("\\d{1,3}(?:[,. ']\\d{3}){1,3}");

    /** What is left of a time when the text ends within it. Each would pass for an earlier one. */
    private static final Pattern CUT_TIME =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d(?:[T ]\\d{0,2}|T\\d\\d:\\d\\d)?|\\d{9}");

    private static final Pattern ID_HEADING = Pattern.compile("(?i)job[ _]?id");
    private static final Pattern DASHES = Pattern.compile(" *-[- ]*");
    private static final Pattern ELAPSED = Pattern.compile("(?:(\\d{1,4})-)?(?:(\\d{1,4}):)?(\\d{1,4}):(\\d\\d)");
    private static final Set<String> NOTHING = Set.of("", "unknown", "none", "n/a", "(null)");

    private final String origin;
    private final ZoneId zone;
    private final long nowMs;
    private final List<SlurmJob> jobs = new ArrayList<>();
    private boolean guessed;
    private int lineNumber;

    /**
     * @param origin how messages call the text
     * @param zone of the times that name none
     * @param nowMs when the text was printed, for a running job that has only its elapsed time
     */
    public JobListing(String text, String origin, ZoneId zone, long nowMs) {
        this.origin = origin;
        this.zone = zone;
        this.nowMs = nowMs;
        List<String> lines = text.lines().toList();
        for (lineNumber = 1; lineNumber <= lines.size(); lineNumber++) {
            if (lines.get(lineNumber - 1).length() > LONGEST_LINE) {
                throw refusal("it is longer than the limit of %,d characters.".formatted(LONGEST_LINE));
            }
        }
        int header = 0;
        while (header < lines.size() && !isHeader(lines.get(header))) {
            header++;
        }
        if (header < lines.size()) {
            readBelow(lines, header);
        } else {
            readUnlabelled(lines);
            if (jobs.isEmpty()) {
                throw new FabtallyException("No job was found in %s. %s".formatted(origin, ADVICE));
            }
        }
    }

    /** Steps and jobs that have not run included. */
    public List<SlurmJob> jobs() {
        return List.copyOf(jobs);
    }

    /** Whether columns had to be told by their looks. */
    public boolean isGuessed() {
        return guessed;
    }

    static boolean looksLikeId(String text) {
        return ID.matcher(text).matches();
    }

    /** A pasted command line names the same columns, but its first one is part of the command. */
    private static boolean isHeader(String line) {
        if (!ID_HEADING.matcher(line).find() || line.contains("sacct ") || line.contains("squeue ")) {
            return false;
        }
        Map<Field, Integer> columns = Field.columnsIn(Splitter.ofHeader(line).split(line));
        return columns.containsKey(Field.ID) && columns.size() > 1;
    }

    private void readBelow(List<String> lines, int header) {
        String next = lines.stream()
                .skip(header + 1L)
                .filter(line -> !line.isBlank())
                .findFirst()
                .orElse("");
        Splitter splitter =
                DASHES.matcher(next).matches() ? Splitter.under(next) : Splitter.ofHeader(lines.get(header));
        List<String> headings = splitter.split(lines.get(header));
        Map<Field, Integer> columns = Field.columnsIn(headings);
        for (lineNumber = header + 2; lineNumber <= lines.size(); lineNumber++) {
            List<String> cells = splitter.split(lines.get(lineNumber - 1));
            Map<Field, String> row = new EnumMap<>(Field.class);
            columns.forEach((field, column) -> row.put(field, column < cells.size() ? cells.get(column) : ""));
            String id = row.getOrDefault(Field.ID, "");
            if (!looksLikeId(id)) {
                if (UserText.isRounded(id) || GROUPED_DIGITS.matcher(id).matches()) {
                    throw refusal("a spreadsheet has made %s of a job id.".formatted(Spelling.quote(id)));
                }
                continue;
            }
            if (cells.size() < headings.size() && !isWaiting(row)) {
                throw refusal("it has %d fields, and the header %d. Is the text cut short?"
                        .formatted(cells.size(), headings.size()));
            }
            // A job's name may hold the separator, which shifts the columns after it.
            add(cells.size() > headings.size() ? guess(cells) : row);
        }
    }

    private void readUnlabelled(List<String> lines) {
        for (lineNumber = 1; lineNumber <= lines.size(); lineNumber++) {
            String line = lines.get(lineNumber - 1);
            add(guess(Splitter.ofRow(line).split(line)));
        }
    }

    private Map<Field, String> guess(List<String> cells) {
        Map<Field, String> row = UnlabelledRow.read(cells, time -> time(time).orElse(0) <= nowMs);
        guessed |= !row.isEmpty();
        return row;
    }

    private void add(Map<Field, String> row) {
        String id = row.get(Field.ID);
        if (id == null) {
            return;
        }
        if (isWaiting(row)) {
            jobs.add(new SlurmJob(id, id, "", OptionalLong.empty(), OptionalLong.empty(), true));
            return;
        }
        String hosts = row.getOrDefault(Field.HOSTS, "");
        if (hosts.endsWith("+")) {
            throw refusal("sacct cut the host list %s short.".formatted(Spelling.quote(hosts)));
        }
        OptionalLong start = time(row.getOrDefault(Field.START, ""));
        OptionalLong end = time(row.getOrDefault(Field.END, ""));
        OptionalLong elapsed = elapsed(row.getOrDefault(Field.ELAPSED, ""));
        boolean runs = row.getOrDefault(Field.STATE, "").matches("(?i)R|RUNNING|CG|COMPLETING");
        if (runs) {
            end = OptionalLong.empty();
        }
        if (start.isEmpty() && elapsed.isPresent() && (runs || end.isPresent())) {
            start = OptionalLong.of(Math.max(0, end.orElse(nowMs) - elapsed.getAsLong()));
        } else if (!runs && !row.containsKey(Field.END) && start.isPresent() && elapsed.isPresent()) {
            end = OptionalLong.of(start.getAsLong() + elapsed.getAsLong());
        }
        if (end.orElse(Long.MAX_VALUE) < start.orElse(0)) {
            throw refusal("job %s ends before it starts.".formatted(id));
        }
        jobs.add(
                new SlurmJob(id, row.getOrDefault(Field.RAW_ID, id), isNothing(hosts) ? "" : hosts, start, end, false));
    }

    private static boolean isWaiting(Map<Field, String> row) {
        String start = row.getOrDefault(Field.START, "");
        return row.getOrDefault(Field.STATE, "").matches("(?i)PD|PENDING")
                || row.getOrDefault(Field.HOSTS, "").matches("(?i)none( assigned)?|\\(.*")
                || (!start.isEmpty() && isNothing(start));
    }

    private OptionalLong time(String text) {
        if (CUT_TIME.matcher(text).matches()) {
            throw refusal("the time %s is cut short.".formatted(Spelling.quote(text)));
        }
        try {
            return isNothing(text) ? OptionalLong.empty() : OptionalLong.of(Times.parseDated("", text, zone));
        } catch (UsageException e) {
            throw refusal(
                    "%s is not a time like 2026-03-01T14:00:00. Unset SLURM_TIME_FORMAT, and do not save the listing from a spreadsheet."
                            .formatted(Spelling.quote(text)));
        }
    }

    private static OptionalLong elapsed(String text) {
        Matcher parts = ELAPSED.matcher(text);
        if (!parts.matches()) {
            return OptionalLong.empty();
        }
        long[] unitsMs = {86_400_000, 3_600_000, 60_000, 1000};
        long elapsedMs = 0;
        for (int i = 0; i < unitsMs.length; i++) {
            elapsedMs += parts.group(i + 1) == null ? 0 : Long.parseLong(parts.group(i + 1)) * unitsMs[i];
        }
        return OptionalLong.of(elapsedMs);
    }

    private static boolean isNothing(String text) {
        return NOTHING.contains(text.toLowerCase(Locale.ROOT));
    }

    private FabtallyException refusal(String cause) {
        return new FabtallyException("Cannot read line %d of %s: %s %s".formatted(lineNumber, origin, cause, ADVICE));
    }
}
