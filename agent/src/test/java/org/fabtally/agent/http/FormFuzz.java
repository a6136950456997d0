package org.fabtally.agent.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import java.util.List;
import org.fabtally.agent.api.Parameters;
import org.fabtally.peers.fuzz.FuzzTarget;
import org.fabtally.peers.fuzz.Input;

/**
 * The first byte chooses a content type, the first line is a request's address, and the rest is its body. They give
 * parameters or the status 400. Sent as a value, as a command sends it, the same text arrives unchanged.
 */
public final class FormFuzz implements FuzzTarget {
    private static final List<String> TYPES = List.of("application/x-www-form-urlencoded", "application/json");

    @Override
    public void accept(byte[] input) {
        Input in = new Input(input);
        String type = in.oneOf(TYPES);
        String[] parts = new String(in.rest(), ISO_8859_1).split("\n", 2);
        FullHttpRequest request = request(parts[0], type, parts.length > 1 ? parts[1] : "");
        try {
            Parameters parameters = Forms.parameters(request, true);
            assertThat(parameters.names()).allMatch(name -> parameters.get(name).isPresent());
            assertThat(Forms.path(request).length()).isLessThanOrEqualTo(parts[0].length());
        } catch (Refusal e) {
            assertThat(e.status()).isEqualTo(400);
        }

        String value = new String(input, UTF_8);
        String form = new Parameters().add("select", value).asForm();
        Parameters arrived = Forms.parameters(request("/?" + form, TYPES.get(0), form), true);
        assertThat(arrived.names()).containsExactly("select");
        assertThat(arrived.all("select")).containsExactly(value, value);
    }

    private static FullHttpRequest request(String address, String type, String body) {
        FullHttpRequest request = new DefaultFullHttpRequest(
                HttpVersion.HTTP_1_1, HttpMethod.POST, "/", Unpooled.wrappedBuffer(body.getBytes(ISO_8859_1)));
        request.headers().set(HttpHeaderNames.CONTENT_TYPE, type);
        try {
            return request.setUri(address);
        } catch (IllegalArgumentException e) {
            // Netty lets no request with this address through.
            return request;
        }
    }

    @Override
    public List<byte[]> seeds() {
        return Input.seeds(
                "0/api/v1/top?from=2026-03-01T14:00:00+01:00&select=MF0;é%20x\nselect=a#b&limit=3",
                "0/api/v1/%74op\n {\"limit\":3}",
                "1/\n{\"select\":[\"cn1\",\"\\u00e9\"],\"all\":true,\"to\":null,\"share\":1e-3}");
    }

    @Override
    public int shortRuns() {
        return 700;
    }

    @Override
    public List<String> guides() {
        return List.of("org.fabtally.agent.http");
    }
}
