package org.fabtally.agent.cli;

import java.io.OutputStream;
import org.fabtally.agent.api.Answer;

/** An answer on standard output, with its notes on standard error and no progress bar. */
public final class TerminalAnswer implements Answer {
    private final Terminal terminal;
    private int status;

    public TerminalAnswer(Terminal terminal) {
        this.terminal = terminal;
    }

    public int status() {
        return status;
    }

    @Override
    public void exitStatus(int verdict) {
        status = verdict;
    }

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
