package org.fabtally.agent.cli;

import java.io.OutputStream;
import org.fabtally.agent.api.Answer;

/** An answer on standard output, with its notes on standard error and no progress bar. */
public record TerminalAnswer(Terminal terminal) implements Answer {
    @Override
    public OutputStream body(String contentType) {
        return terminal.out();
    }

    @Override
    public void note(String text) {
        terminal.say(text);
    }

    @Override
    public void progress(long done, long total) {}
}
