package org.fabtally.agent.query;

import java.io.IOException;
import java.util.Set;
import org.fabtally.agent.api.Answer;

/** One question that a history can answer. It runs alike inside the agent and in a command's own process. */
public interface Query {
    /** What it takes besides {@code zone} and {@code width}. Anything else is refused. */
    public Set<String> parameters();

    /** Throwing, even midway, marks the answer as failed. */
    public void answer(Request request, Answer answer) throws IOException;
}
