package org.fabtally.agent.query.status;

import java.io.IOException;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.text.Times;
import org.fabtally.model.Event;
import org.fabtally.model.Guids;
import org.fabtally.model.SweepInfo;

/** One row of {@code sweeps} or of {@code events}, as the fields of an object that the caller has opened. */
public final class RowFields {
    private RowFields() {}

    public static Json of(SweepInfo sweep, Json json) throws IOException {
        return json.fields(SweepsQuery.COLUMNS, SweepsQuery.cells(sweep));
    }

    public static Json of(Event event, Json json) throws IOException {
        return json.field("time", Times.utc(event.timeMs()))
                .field("kind", event.kind().label())
                .field("guid", event.guid() == 0 ? null : Guids.format(event.guid()))
                .field("port", event.port() == Event.NO_PORT ? null : event.port())
                .field("text", event.text());
    }
}
