package org.fabtally.agent.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.fabtally.agent.api.Parameters;

/** Reads a request's path and parameters. What is malformed is a {@link Refusal}. */
final class Forms {
    private static final Set<String> TIMES = Set.of("from", "to", "at", "until", "zone");
    private static final Pattern WITHOUT_PLUS =
            Pattern.compile("([\\d-]{10}T[\\d:.]+)? \\d\\d:?\\d\\d|(now)? \\d[\\w.]*[a-z]");

    private Forms() {}

    static String path(FullHttpRequest request) {
        try {
            return addressOf(request).path();
        } catch (IllegalArgumentException e) {
            throw badEscape();
        }
    }

    static Parameters parameters(FullHttpRequest request, boolean fromNetwork) {
        Parameters parameters = new Parameters(fromNetwork);
        String body = request.content().toString(StandardCharsets.UTF_8);
        String type = request.headers().get(HttpHeaderNames.CONTENT_TYPE, "").toLowerCase(Locale.ROOT);
        if (type.startsWith("multipart/")) {
            throw new Refusal(400, "The body must be a plain form, as from curl -d, or a JSON object.");
        }
        try {
            addForm(addressOf(request), parameters);
            // Unless told otherwise, curl calls every body a form. No form starts with a brace.
            if (type.startsWith("application/json") || body.stripLeading().startsWith("{")) {
                addJson(body, parameters);
            } else {
                // Netty would end the form at a hash sign, as it ends an address.
                addForm(decoder(body.replace("#", "%23"), false), parameters);
            }
        } catch (IllegalArgumentException e) {
            throw badEscape();
        }
        return parameters;
    }

    private static void addForm(QueryStringDecoder form, Parameters parameters) {
        form.parameters()
                .forEach((name, values) -> values.forEach(value -> parameters.add(name, withPlus(name, value))));
    }

    /** People paste 14:00:00+01:00 or +2h into an address, where a plus means a space. */
    private static String withPlus(String name, String value) {
        return TIMES.contains(name) && WITHOUT_PLUS.matcher(value).matches() ? value.replace(' ', '+') : value;
    }

    private static void addJson(String body, Parameters parameters) {
        if (body.isBlank()) {
            return;
        }
        try (JsonParser json = new JsonFactory().createParser(body)) {
            require(json.nextToken() == JsonToken.START_OBJECT);
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                if (json.nextToken() == JsonToken.START_ARRAY) {
                    while (json.nextToken() != JsonToken.END_ARRAY) {
                        addValue(json, name, parameters);
                    }
                } else {
                    addValue(json, name, parameters);
                }
            }
            require(json.nextToken() == null);
        } catch (IOException e) {
            throw new Refusal(
                    400, "The body must be one JSON object of texts, numbers, truth values and lists of them.");
        }
    }

    private static void addValue(JsonParser json, String name, Parameters parameters) throws IOException {
        require(json.currentToken().isScalarValue());
        parameters.add(name, json.getValueAsString());
    }

    private static void require(boolean wellFormed) throws IOException {
        if (!wellFormed) {
            throw new IOException("not a flat object");
        }
    }

    private static Refusal badEscape() {
        return new Refusal(400, "The request has a % that two hexadecimal digits do not follow.");
    }

    /** Curl leaves a query's UTF-8 unescaped, and Netty makes a character of each byte. */
    private static QueryStringDecoder addressOf(FullHttpRequest request) {
        return decoder(new String(request.uri().getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8), true);
    }

    /** By default Netty drops parameters past a count, and splits at the semicolon that switches have in their names. */
    private static QueryStringDecoder decoder(String text, boolean hasPath) {
        return new QueryStringDecoder(text, StandardCharsets.UTF_8, hasPath, Integer.MAX_VALUE, true);
    }
}
