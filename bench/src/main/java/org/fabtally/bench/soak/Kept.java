package org.fabtally.bench.soak;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Parameters;

/** An answer that is kept in memory. */
final class Kept implements Answer {
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private int status;

    /** The part of an address such as {@code top?by=errors} before its parameters. */
    static String routeOf(String target) {
        return target.split("\\?", -1)[0];
    }

    static Parameters parametersOf(String target) {
        Parameters parameters = new Parameters();
        String[] words = target.split("[?&=]", -1);
        for (int i = 1; i < words.length; i += 2) {
            parameters.add(words[i], URLDecoder.decode(words[i + 1], StandardCharsets.UTF_8));
        }
        return parameters;
    }

    String text() {
        return body.toString(StandardCharsets.UTF_8);
    }

    int status() {
        return status;
    }

    @Override
    public OutputStream body(String contentType) {
        return body;
    }

    @Override
    public void exitStatus(int newStatus) {
        status = newStatus;
    }

    @Override
    public void note(String text) {}

    @Override
    public void progress(long done, long total) {}
}
