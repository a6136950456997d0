package org.fabtally.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.fabtally.agent.http.Fetched;
import org.fabtally.agent.judge.Cluster;
import org.fabtally.agent.openapi.OpenApi;
import org.fabtally.agent.service.Route;
import org.fabtally.emulator.EmulatedNode;
import org.fabtally.model.Counter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Holds the document to a running agent, and then asks everything in it about a host with a hostile name. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OpenApiTest {
    /** What a route cannot answer without, or needs in order to name the host. */
    private static final Map<String, String> NEEDS = Map.of(
            "gate",
            "host=GUID",
            "job",
            "select=GUID&from=-1m",
            "history",
            "select=GUID",
            "top",
            "by=errors",
            "export",
            "select=GUID");

    private static final String JSON_SCHEMA = "/responses/200/content/application~1json/schema";
    private static final Map<String, JsonNode> OPERATIONS = new TreeMap<>();
    private static ServedAgent agent;
    private static long guid;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        agent = new ServedAgent(folder, "[alerts]\ninterval = '1s'\n[log]\nlevel = 'error'\n", fabric -> {
            EmulatedNode host = fabric.nodes().stream()
                    .filter(node -> node.plan().description().startsWith("node00003"))
                    .findFirst()
                    .orElseThrow();
            host.rename(Cluster.hostileDescription());
            host.port(1).setCounterRate(Counter.SYMBOL_ERROR, 10_000);
            guid = host.guid();
        });
        assertThat(agent.streamUntil("type=alert&from=-1h", line -> line.contains("forged")))
                .contains("event: alert\ndata: {\"change\":")
                .doesNotContain("\u001b", "\nforged");
        Fetched.get(agent.port, "/api/v1/openapi.json")
                .json()
                .get("paths")
                .properties()
                .forEach(path -> OPERATIONS.put(path.getKey().replaceFirst("^/(api/v1/)?", ""), path.getValue()));
    }

    @AfterAll
    static void stop() {
        agent.close();
    }

    @Test
    void everyRouteAndParameterIsDescribed() {
        assertThat(OPERATIONS).containsKeys("gate", "stream", "healthz");
        assertThat(OPERATIONS.keySet())
                .containsAll(Stream.of(Route.values()).map(Route::label).toList());
        SoftAssertions.assertSoftly(softly -> OPERATIONS.forEach((name, path) -> {
            JsonNode operation = path.elements().next();
            softly.assertThat(operation.get("summary").asText())
                    .as("the summary in openapi/%s.toml", name)
                    .isNotBlank();
            JsonNode schema = operation.at(JSON_SCHEMA);
            softly.assertThat(schema.isMissingNode() || !schema.isEmpty())
                    .as("the answer in openapi/%s.toml", name)
                    .isTrue();
            for (JsonNode parameter : operation.get("parameters")) {
                softly.assertThat(parameter.get("description").asText())
                        .as("%s in openapi/%s.toml", parameter.get("name"), name)
                        .isNotBlank();
            }
        }));
    }

    @Test
    void nothingIsDescribedThatDoesNotExist() throws IOException, URISyntaxException {
        Map<String, List<String>> taken = new TreeMap<>();
        OPERATIONS.forEach((name, path) -> taken.put(
                name.replaceAll("[/.]", "-") + ".toml",
                path.elements().next().get("parameters").findValuesAsText("name")));
        Path shared = Path.of(
                Objects.requireNonNull(OpenApi.class.getResource("shared.toml")).toURI());
        try (Stream<Path> files = Files.list(shared.getParent())) {
            for (Path file : files.filter(file -> file.toString().endsWith(".toml") && !file.equals(shared))
                    .toList()) {
                List<String> described = new ArrayList<>();
                new TomlMapper()
                        .readTree(file.toFile())
                        .path("parameters")
                        .fieldNames()
                        .forEachRemaining(described::add);
                assertThat(taken.get(file.getFileName().toString()))
                        .as("%s", file)
                        .containsAll(described);
            }
        }
    }

    @Test
    void whatIsDescribedAsControlTakesOnlyAPostWithAToken() {
        OPERATIONS.forEach((name, path) -> {
            if (path.has("post")) {
                assertThat(agent.get(name).status()).as(name).isEqualTo(405);
                assertThat(Fetched.post(agent.port, "/api/v1/" + name, "").status())
                        .as(name)
                        .isEqualTo(401);
            }
        });
    }

    @Test
    void everyChoiceIsTakenAndEveryAnswerHasItsSchemaAndKeepsTheNameHarmless() {
        List<String> namingTheHost = new ArrayList<>();
        SoftAssertions.assertSoftly(softly -> OPERATIONS.forEach((name, path) -> {
            JsonNode operation = path.path("get");
            JsonNode schema = operation.at(JSON_SCHEMA);
            if (schema.isMissingNode()) {
                return;
            }
            String base = name + "?" + NEEDS.getOrDefault(name, "").replace("GUID", "0x%016x".formatted(guid));
            boolean hasFormat =
                    operation.get("parameters").findValuesAsText("name").contains("format");
            Fetched usual = agent.get(base + (hasFormat ? "&format=json" : ""));
            softly.assertThat(usual.status()).as("%s: %s", name, usual.text()).isEqualTo(200);
            holdTo(schema, usual.json(), name, softly);
            for (String query : variations(operation)) {
                Fetched answer = agent.get(base + query);
                softly.assertThat(answer.status())
                        .as("%s%s: %s", base, query, answer.text())
                        .isIn(200, 400, 422);
                if (answer.status() != 200) {
                    softly.assertThat(answer.text()).as(base + query).doesNotContain("cannot be '");
                } else if (!query.contains("parquet")) {
                    // An export must load again exactly, so it keeps the name as it is, within one quoted cell.
                    String text = name.equals("export") && query.endsWith("csv")
                            ? answer.text().replaceAll(",\"'=a\"\"[^\"]*\",", ",name,")
                            : answer.text();
                    softly.assertThat(text).as(base + query).doesNotContain("\u001b", "\nforged");
                    if (query.endsWith("csv")) {
                        softly.assertThat(text).as(base + query).doesNotContainPattern("(?m)(^|[,;])\"?=a");
                    } else if (query.endsWith("format=json")) {
                        softly.assertThat(answer.json().isContainerNode())
                                .as(base + query)
                                .isTrue();
                        holdTo(schema, answer.json(), base + query, softly);
                    }
                }
                if (answer.text().contains("forged")) {
                    namingTheHost.add(name);
                }
            }
        }));
        assertThat(namingTheHost)
                .contains(
                        "alerts", "check", "counters", "export", "gate", "group", "history", "job", "top", "topology");
    }

    @Test
    void whatChangesSomethingOrAddsAPartHasItsSchemaToo() {
        String host = "select=0x%016x".formatted(guid);
        SoftAssertions.assertSoftly(softly -> Stream.of(
                        "mark?type=repaired&select=node00005",
                        "marks",
                        "check",
                        "check?evidence=true&" + host,
                        "clear?select=node00005",
                        "counters?from=-1m",
                        "freeze?reason=trial",
                        "frozen",
                        "image?image=f1",
                        "group?name=All&image=f1",
                        "top?where=errors%3E0",
                        "events?step=1h",
                        "topology?from=-1m",
                        "verify",
                        "reload",
                        "perfmgr_control?command=sweep")
                .forEach(query -> {
                    Fetched answer = agent.post(query);
                    softly.assertThat(answer.status())
                            .as("%s: %s", query, answer.text())
                            .isEqualTo(200);
                    JsonNode operation =
                            OPERATIONS.get(query.split("\\?", -1)[0]).elements().next();
                    holdTo(operation.at(JSON_SCHEMA), answer.json(), query, softly);
                }));
    }

    @Test
    void anErrorNamesParametersAsTheApiDoes() {
        assertThat(agent.get("top?limit=0").json().get("error").asText())
                .startsWith("The parameter 'limit' cannot be '0'.");
        assertThat(agent.get("events?from=now&to=-1h").text()).contains("Give a 'from' that is before 'to'.");
        assertThat(agent.get("counters?values=raw&at=now").text()).contains("ask for values=total.");
        assertThat(agent.get("gate?host=a&kind=--odd").text()).contains("'kind' cannot be '--odd'");
    }

    /** Each choice of each parameter, in each format. */
    private static List<String> variations(JsonNode operation) {
        List<String> formats = new ArrayList<>(List.of(""));
        List<String> others = new ArrayList<>(List.of(""));
        for (JsonNode parameter : operation.get("parameters")) {
            String name = parameter.get("name").asText();
            parameter
                    .findPath("enum")
                    .forEach(choice ->
                            (name.equals("format") ? formats : others).add("&" + name + "=" + choice.asText()));
            if (name.equals("command")) {
                others.addAll(List.of("&command=print_counters", "&command=print_errors", "&command=dump_redir"));
            }
            if (name.equals("name")) {
                others.addAll(
                        List.of("&name=all", "&name=all&list=ports", "&name=all&list=nodes", "&name=all&list=links"));
            }
        }
        return others.stream()
                .flatMap(other -> formats.stream().map(format -> other + format))
                .toList();
    }

    private static long fieldsShared(JsonNode schema, JsonNode value) {
        return value.isArray()
                ? fieldsShared(schema.path("items"), value.path(0))
                : value.propertyStream()
                        .filter(field -> schema.path("properties").has(field.getKey()))
                        .count();
    }

    /** Each field of an answer must be described, and have the type described. */
    private static void holdTo(JsonNode schema, JsonNode value, String place, SoftAssertions softly) {
        if (schema.has("anyOf")) {
            JsonNode closest = schema.get("anyOf")
                    .valueStream()
                    .max(Comparator.comparingLong(shape -> fieldsShared(shape, value)))
                    .orElseThrow();
            if (!value.isEmpty()) {
                softly.assertThat(fieldsShared(closest, value)).as(place).isPositive();
                holdTo(closest, value, place, softly);
            }
            return;
        }
        String type = schema.path("type").asText();
        if (value.isNull() || type.isEmpty()) {
            return;
        }
        Set<String> fitting = value.isIntegralNumber()
                ? Set.of("integer", "number")
                : Set.of(value.getNodeType().name().toLowerCase(Locale.ROOT));
        if (!fitting.contains(type)) {
            softly.fail("%s is %s, but is described as %s", place, fitting, type);
        }
        if (schema.has("format") && !value.asText().matches("[\\d-]{10}T[\\d:]{8}\\.\\d{3}Z")) {
            softly.fail("%s is %s, but is described as a time", place, value);
        }
        if (value.isArray()) {
            value.forEach(item -> holdTo(schema.path("items"), item, place + "[]", softly));
        }
        for (var field : value.properties()) {
            JsonNode own = schema.path("properties").path(field.getKey());
            JsonNode described = own.isMissingNode() ? schema.path("additionalProperties") : own;
            if (described.isMissingNode()) {
                softly.fail("%s.%s is not described", place, field.getKey());
            }
            holdTo(described, field.getValue(), place + "." + field.getKey(), softly);
        }
    }
}
