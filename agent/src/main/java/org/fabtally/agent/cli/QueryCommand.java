package org.fabtally.agent.cli;

import java.io.IOException;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.api.Parameters;
import org.fabtally.agent.service.Route;
import picocli.CommandLine.Mixin;

/** A command that turns its options into a query's parameters, wherever that query then runs. */
public abstract class QueryCommand extends Subcommand {
    @Mixin
    TargetOptions target = new TargetOptions();

    protected abstract Route route();

    protected abstract void addTo(Parameters parameters);

    /** Prints the answer. A command that sends it elsewhere overrides this, and calls {@link #ask}. */
    @Override
    protected int run(Terminal terminal) throws IOException {
        TerminalAnswer answer = new TerminalAnswer(terminal);
        ask(terminal, answer);
        return answer.status();
    }

    /** Returns only if the answer is complete. */
    protected final void ask(Terminal terminal, Answer answer) throws IOException {
        Parameters parameters =
                new Parameters().add("zone", terminal.zone().getId()).add("width", Integer.toString(terminal.width()));
        addTo(parameters);
        target.ask(terminal, route(), parameters, answer);
    }
}
