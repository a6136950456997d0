package org.fabtally.agent.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams JSON in plain ASCII. Only {@link #finish} closes the brackets, so an answer that failed never parses. */
public final class Json {
    public static final String CONTENT_TYPE = "application/json";

    private static final JsonFactory FACTORY =
            JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private final JsonGenerator out;

    public Json(OutputStream stream) throws IOException {
        this.out = FACTORY.createGenerator(stream);
    }

    public Json object() throws IOException {
        out.writeStartObject();
        return this;
    }

    public Json object(String name) throws IOException {
        out.writeObjectFieldStart(name);
        return this;
    }

    public Json array() throws IOException {
        out.writeStartArray();
        return this;
    }

    public Json array(String name) throws IOException {
        out.writeArrayFieldStart(name);
        return this;
    }

    /** Takes what {@link #value} does. */
    public Json field(String name, @Nullable Object value) throws IOException {
        out.writeFieldName(name);
        return value(value);
    }

    public Json fields(List<String> names, List<? extends @Nullable Object> values) throws IOException {
        for (int i = 0; i < names.size(); i++) {
            field(names.get(i), values.get(i));
        }
        return this;
    }

    /** A number, a truth value or null as such, and anything else as its text. */
    public Json value(@Nullable Object value) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof Number number) {
            out.writeNumber(plain(number));
        } else if (value instanceof Boolean truth) {
            out.writeBoolean(truth);
        } else {
            out.writeString(value.toString());
        }
        return this;
    }

    /** Ends the innermost object or array. */
    public Json end() throws IOException {
        if (out.getOutputContext().inArray()) {
            out.writeEndArray();
        } else {
            out.writeEndObject();
        }
        return this;
    }

    public void finish() throws IOException {
        while (!out.getOutputContext().inRoot()) {
            end();
        }
        out.writeRaw('\n');
        out.flush();
    }

    /** With no exponent. */
    static String plain(Number number) {
        if (!(number instanceof Double real)) {
            return number.toString();
        }
        // Most are whole thousandths, which need no search for the shortest digits. Up to 15 digits are unambiguous.
        long thousandths = Math.round(real * 1000);
        boolean exact = Math.abs(real) < 1e12 && thousandths / 1000.0 == real;
        return (exact ? BigDecimal.valueOf(thousandths, 3) : BigDecimal.valueOf(real))
                .stripTrailingZeros()
                .toPlainString();
    }
}
