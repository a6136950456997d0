package org.fabtally.agent.stream;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.fabtally.agent.alert.Alerts;
import org.fabtally.agent.alert.Change;
import org.fabtally.agent.api.Frames;
import org.fabtally.agent.http.Call;
import org.fabtally.agent.http.Mount;
import org.fabtally.agent.http.Reply;
import org.fabtally.agent.output.Json;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.query.status.RowFields;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.Event;
import org.fabtally.model.SweepInfo;

/** Sweeps, events and alerts as they are stored, as server-sent events. An instance serves one client. */
public final class EventStream {
    private static final int MOST_CLIENTS = 64;
    private static final Duration LOOK_EVERY = Duration.ofMillis(250);
    private static final Duration LONGEST_SILENCE = Duration.ofSeconds(10);
    private static final Duration FURTHEST_BACK = Duration.ofDays(1);

    private enum Type {
        SWEEP,
        EVENT,
        ALERT
    }

    @FunctionalInterface
    private interface Fields {
        Json writeTo(Json json) throws IOException;
    }

    private final Set<Type> types;
    private final OutputStream out;
    private long flushedNanos = System.nanoTime();
    private boolean unflushed;

    private EventStream(Set<Type> types, OutputStream out) {
        this.types = types;
        this.out = out;
    }

    public static Mount mount(Source source, Alerts alerts) {
        return Mount.at(Frames.API_PATH + "stream", (call, reply) -> serve(source, alerts, call, reply))
                .takes(Set.of("type", "from", "zone"))
                .streams(MOST_CLIENTS);
    }

    private static void serve(Source source, Alerts alerts, Call call, Reply reply) throws IOException {
        Set<Type> types = types(call.parameters().all("type"));
        Request request = new Request(source, call.parameters(), reply);
        OptionalLong resumes = resumption(call, request);
        long newestMs = Tail.newestMs(source.history());
        long afterMs = Math.min(newestMs, Math.max(resumes.orElse(newestMs - 1), newestMs - FURTHEST_BACK.toMillis()));
        Tail tail = new Tail(source.history(), Math.max(0, afterMs));
        long heard = alerts.lastNumber();
        List<Change> missed = alerts.changesAfter(0).stream()
                .filter(change -> change.timeMs() >= resumes.orElse(Long.MAX_VALUE))
                .toList();

        reply.header("x-accel-buffering", "no");
        EventStream stream = new EventStream(types, reply.body("text/event-stream"));
        stream.write("retry: 2000\n\n");
        heard = stream.tell(missed, heard);
        while (true) {
            reply.requireClient();
            if (alerts.lastNumber() > heard) {
                heard = stream.tell(alerts.changesAfter(heard), heard);
            }
            Tail.News news = tail.next();
            stream.tell(news);
            stream.flush();
            if (!news.more()) {
                LockSupport.parkNanos(LOOK_EVERY.toNanos());
            }
        }
    }

    private static OptionalLong resumption(Call call, Request request) {
        String id = call.header("last-event-id").orElse("");
        if (!id.matches("\\d{0,15}")) {
            throw new UsageException("Last-Event-ID must be an id that this stream gave. Leave it out to start anew.");
        }
        return id.isEmpty() ? request.from() : OptionalLong.of(Long.parseLong(id));
    }

    private static Set<Type> types(List<String> lists) {
        Set<Type> types = lists.isEmpty() ? EnumSet.allOf(Type.class) : EnumSet.noneOf(Type.class);
        for (String list : lists) {
            for (String name : list.split(",", -1)) {
                types.add(Request.choice("type", name, Type.class));
            }
        }
        return types;
    }

    /** Returns the number of the last change that the client has now heard. */
    private long tell(List<Change> changes, long heard) throws IOException {
        for (Change change : changes) {
            message(Type.ALERT, "", change::writeTo);
        }
        return changes.stream().mapToLong(Change::number).reduce(heard, Math::max);
    }

    /** An id goes out only after all that a client which resumes from it would not get again. */
    private void tell(Tail.News news) throws IOException {
        for (Event event : news.events()) {
            message(Type.EVENT, "", json -> RowFields.of(event, json));
        }
        for (SweepInfo sweep : news.sweeps()) {
            message(Type.SWEEP, "id: " + sweep.timeMs() + "\n", json -> RowFields.of(sweep, json));
        }
        if (!types.contains(Type.SWEEP) && !news.sweeps().isEmpty()) {
            write("id: " + news.sweeps().get(news.sweeps().size() - 1).timeMs() + "\n\n");
        }
    }

    private void message(Type type, String idLine, Fields fields) throws IOException {
        if (types.contains(type)) {
            ByteArrayOutputStream data = new ByteArrayOutputStream();
            fields.writeTo(new Json(data).object()).finish();
            write("event: " + type.name().toLowerCase(Locale.ROOT) + "\n" + idLine + "data: "
                    + data.toString(StandardCharsets.US_ASCII) + "\n");
        }
    }

    private void write(String text) throws IOException {
        out.write(text.getBytes(StandardCharsets.US_ASCII));
        unflushed = true;
    }

    private void flush() throws IOException {
        if (!unflushed && System.nanoTime() - flushedNanos > LONGEST_SILENCE.toNanos()) {
            write(":\n\n");
        }
        if (unflushed) {
            out.flush();
            unflushed = false;
            flushedNanos = System.nanoTime();
        }
    }
}
