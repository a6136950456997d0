package org.fabtally.bench.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.fabtally.bench.store.Folders;

/** All that clients ask in one round. Hosts and ranges vary, so that a cache without a bound would show. */
final class Workload {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String API = "/api/v1/";
    private static final List<String> FORMATS = List.of("json", "csv", "table");
    private static final List<String> QUERIES = List.of(
            "check?from=AGO",
            "check?select=HOST",
            "marks?select=HOST",
            "status?zone=Europe/Paris",
            "sweeps?from=AGO",
            "events?from=-1h",
            "topology?list=links",
            "topology?from=AGO",
            "counters?values=total",
            "counters?select=HOST&values=raw",
            "history?select=HOST&from=-1h",
            "top?by=errors&from=AGO",
            "top?by=wait_share",
            "map?from=AGO",
            "timeline?select=HOST&from=AGO",
            "measures?zone=UTC",
            "job?select=HOST&select=node00001&from=AGO&to=now",
            "group?list=load&kind=uplinks&from=AGO",
            "group?list=info&name=All",
            "image?offset=-1",
            "frozen?zone=UTC",
            "perfmgr?command=print_errors");

    /** One client's visit. */
    interface Step {
        void take() throws IOException;
    }

    private final Clients clients;
    private final Path backup;
    private final int hosts;
    private final int sweepMs;
    private final Random random = new Random(1);

    Workload(Clients clients, Path backup, int hosts, int sweepMs) {
        this.clients = clients;
        this.backup = backup;
        this.hosts = hosts;
        this.sweepMs = sweepMs;
    }

    List<Step> round() {
        List<Step> steps = new ArrayList<>();
        for (String query : QUERIES) {
            steps.add(() -> clients.overSocket(formatted(query)));
            steps.add(() -> get(API + formatted(query)));
            steps.add(this::askGate);
        }
        for (String format : List.of("csv", "jsonl", "parquet")) {
            String export = "export?select=leaf0*&from=AGO&values=delta&format=" + format;
            steps.add(() -> clients.overHttp("GET", API + vary(export), format.equals("csv")));
            steps.add(() -> clients.overSocket(vary("export?from=-1h&step=1m&format=" + format)));
            steps.add(() ->
                    clients.abandon(random.nextBoolean(), API + vary("export?from=AGO&format=" + format), 200_000));
        }
        for (boolean overSocket : List.of(true, false)) {
            steps.add(() -> get("/metrics"));
            steps.add(() -> get(vary("/metrics?select=HOST&collect=hca,details,findings,agent")));
            steps.add(() -> clients.abandon(overSocket, "/metrics", 50_000));
            steps.add(() -> clients.abandon(overSocket, API + "stream?from=-1h", 400));
            steps.add(() -> clients.stall(overSocket, API + "stream?from=-1h"));
            steps.add(() -> clients.stall(overSocket, API + "export?format=csv"));
            steps.add(() -> clients.mumble(overSocket));
        }
        for (String path : List.of("/", "/healthz", API + "alerts", API + "access", API + "openapi.json")) {
            steps.add(() -> get(path));
        }
        steps.add(this::askWrongly);
        steps.add(this::mark);
        steps.add(this::freeze);
        steps.add(this::clear);
        steps.add(this::backUp);
        steps.add(this::verify);
        steps.add(() -> post("perfmgr_control?command=dump_counters"));
        steps.add(() -> post("reload"));
        return steps;
    }

    private void askGate() throws IOException {
        get(API + vary("gate?host=HOST"));
    }

    private void askWrongly() throws IOException {
        try {
            get(API + "counters?select=absent" + random.nextInt());
        } catch (Clients.Refused e) {
            if (e.status == 422) {
                return;
            }
        }
        throw new IOException("A selector that matches nothing did not give 422.");
    }

    private void mark() throws IOException {
        post(vary("mark?type=repaired&select=HOST"));
        post("mark?undo=" + idIn(post(vary("mark?type=maintenance&until=1h&select=HOST"))));
    }

    private void freeze() throws IOException {
        String id = idIn(post(vary("freeze?from=AGO")));
        get(API + "top?image=" + id);
        post("freeze?release=" + id);
    }

    private void clear() throws IOException {
        String clear = vary("clear?select=HOST");
        post(clear);
        post(clear + "&undo=true");
    }

    private void backUp() throws IOException {
        clients.overSocket("backup?directory=" + backup);
        Folders.delete(backup);
    }

    private void verify() throws IOException {
        Kept report = clients.overSocket("verify");
        if (report.status() != 0) {
            throw new IOException("verify found damage: " + report.text());
        }
    }

    private static String idIn(String answer) throws IOException {
        JsonNode id = JSON.readTree(answer).findValue("id");
        if (id == null) {
            throw new IOException("There is no id in " + answer);
        }
        return id.asText();
    }

    private void get(String path) throws IOException {
        clients.overHttp("GET", path, random.nextBoolean());
    }

    private String post(String target) throws IOException {
        return clients.overHttp("POST", API + target, false);
    }

    private String formatted(String query) {
        return vary(query) + "&format=" + FORMATS.get(random.nextInt(FORMATS.size()));
    }

    private String vary(String target) {
        return target.replace("HOST", String.format(Locale.ROOT, "node%05d", random.nextInt(hosts)))
                .replace("AGO", "-" + (20 + random.nextInt(60)) * sweepMs + "ms");
    }
}
