package org.fabtally.agent.slurm;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What is read of a job, with its headings in sacct and squeue, folded and best first. */
enum Field {
    ID("jobid jobidraw"),
    RAW_ID("jobidraw"),
    HOSTS("nodelist nodelistreason"),
    START("start starttime"),
    END("end endtime"),
    ELAPSED("elapsed time timeused"),
    STATE("state st");

    private final String headings;

    Field(String headings) {
        this.headings = headings;
    }

    /** The columns of those that a header has. */
    static Map<Field, Integer> columnsIn(List<String> header) {
        List<String> folded = header.stream()
                .map(name -> name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", ""))
                .toList();
        Map<Field, Integer> columns = new EnumMap<>(Field.class);
        for (Field field : values()) {
            for (String heading : field.headings.split(" ", -1)) {
                if (folded.contains(heading)) {
                    columns.putIfAbsent(field, folded.indexOf(heading));
                }
            }
        }
        return columns;
    }
}
