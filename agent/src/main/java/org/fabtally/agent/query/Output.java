package org.fabtally.agent.query;

import java.io.IOException;
import java.util.List;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.output.CsvRows;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.output.JsonRows;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.output.Text;

/** Opens an answer's body in one of the formats. */
public final class Output {
    private Output() {}

    /** Commands ask for a table by default; over HTTP the default is JSON. */
    public static Format format(Request request) {
        return request.choice("format", Format.JSON);
    }

    public static Text text(Answer answer) throws IOException {
        return new Text(answer.body(Text.CONTENT_TYPE));
    }

    public static Json json(Answer answer) throws IOException {
        return new Json(answer.body(Json.CONTENT_TYPE));
    }

    public static Rows csv(Answer answer, List<String> columns) throws IOException {
        return new CsvRows(answer.body(CsvRows.CONTENT_TYPE), columns);
    }

    /** CSV, or a JSON array of objects. */
    public static Rows rows(Format format, Answer answer, List<String> columns) throws IOException {
        return format == Format.CSV
                ? csv(answer, columns)
                : new JsonRows(json(answer).array(), columns);
    }
}
