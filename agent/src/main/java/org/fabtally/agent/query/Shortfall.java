package org.fabtally.agent.query;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.fabtally.agent.api.Answer;
import org.fabtally.model.history.TimeRange;

/**
 * An answer that says so when the history holds less than was asked for: the present, from sweeps that have stopped,
 * or a range that reaches beyond what is stored. It speaks as the body opens, so a refusal stays one line.
 */
public record Shortfall(Request request, Answer answer) implements Answer {
    @Override
    public OutputStream body(String contentType) throws IOException {
        Optional<TimeRange> stored = request.history().extent();
        if (stored.isPresent() && isAboutThePresent()) {
            Freshness.doubt(request).ifPresent(doubt -> answer.note(doubt + "."));
        }
        if (stored.map(this::isExceeded).orElse(true)) {
            answer.note(Coverage.whatIsStored(request));
        }
        return answer.body(contentType);
    }

    private boolean isAboutThePresent() {
        return !Subject.names(request, List.of("to", "at"))
                && request.parameters().get("image").orElse("newest").strip().matches("(?i)newest|0|-\\d+");
    }

    private boolean isExceeded(TimeRange stored) {
        long fromMs = request.from().orElse(stored.fromMs());
        long toMs = request.to().orElse(stored.toMs());
        return fromMs < stored.fromMs()
                || fromMs > stored.toMs()
                || toMs < stored.fromMs()
                || (Subject.names(request, List.of("to")) && request.range().fromMs() > stored.toMs());
    }

    @Override
    public void note(String text) {
        answer.note(text);
    }

    @Override
    public void progress(long done, long total) {
        answer.progress(done, total);
    }

    @Override
    public void exitStatus(int status) {
        answer.exitStatus(status);
    }

    @Override
    public void header(String name, String value) {
        answer.header(name, value);
    }
}
