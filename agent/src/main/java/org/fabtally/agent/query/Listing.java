package org.fabtally.agent.query;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Text;
import org.fabtally.agent.text.Times;

/** Opens an answer whose table has the same columns as its JSON and CSV, or is a tree of facts. */
public final class Listing {
    private Listing() {}

    /** A column whose name begins with {@code >} is aligned to the right in a table. */
    public static Rows open(Request request, Answer answer, String title, String... columns) throws IOException {
        Format format = Output.format(request);
        if (format != Format.TABLE) {
            return Output.rows(
                    format,
                    answer,
                    List.of(columns).stream().map(name -> name.replace(">", "")).toList());
        }
        Text text = Output.text(answer);
        text.line(title);
        return text.table(List.of(columns).stream()
                .map(name -> name.toUpperCase(Locale.ROOT).replace('_', ' '))
                .toArray(String[]::new));
    }

    /** States the subject's range too. */
    public static Rows open(Subject subject, Answer answer, String title, String... columns) throws IOException {
        if (Output.format(subject.request()) != Format.TABLE) {
            subject.coverage().announce(subject.request(), answer);
        }
        return open(subject.request(), answer, title + ", " + subject.describe(), columns);
    }

    /** As JSON or CSV. */
    public static void write(Facts facts, Format format, Answer answer) throws IOException {
        if (format == Format.JSON) {
            Json json = Output.json(answer).object();
            facts.writeTo(json);
            json.finish();
        } else {
            Rows rows = Output.csv(answer, List.of("name", "value"));
            facts.writeTo(rows, "");
            rows.finish();
        }
    }

    /** The facts that say which image an answer is for. */
    public static Facts about(Subject subject) {
        var frozen = subject.frozen();
        return new Facts()
                .put("image", subject.sweepId())
                .put("frozen", frozen == null ? null : frozen.id())
                .put("from", Times.utc(subject.image().range().fromMs()))
                .put("to", Times.utc(subject.image().range().toMs()))
                .put("resolution_ms", subject.image().resolutionMs());
    }
}
