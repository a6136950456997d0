package org.fabtally.agent.http;

import io.netty.handler.codec.http.HttpHeaders;
import java.util.Optional;
import org.fabtally.agent.api.Parameters;

/** A request that has passed the access rules. */
public final class Call {
    private final String path;
    private final Parameters parameters;
    private final HttpHeaders headers;
    private final Access granted;

    Call(String path, Parameters parameters, HttpHeaders headers, Access granted) {
        this.path = path;
        this.parameters = parameters;
        this.headers = headers;
        this.granted = granted;
    }

    /** Decoded, whole, and as the client sent it: it may hold {@code ..}. */
    public String path() {
        return path;
    }

    /** Those of the address, and those of a posted form or JSON object. */
    public Parameters parameters() {
        return parameters;
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(headers.get(name));
    }

    /** The most that this client may do. */
    public Access granted() {
        return granted;
    }
}
