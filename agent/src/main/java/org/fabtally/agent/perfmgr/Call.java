package org.fabtally.agent.perfmgr;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.api.Answer;
import org.fabtally.agent.collect.loop.Controls;
import org.fabtally.agent.output.Rows;
import org.fabtally.agent.query.Format;
import org.fabtally.agent.query.Output;
import org.fabtally.agent.query.Request;
import org.fabtally.agent.query.Source;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;

/** One console command being answered. As a table, its answer is OpenSM's text. */
record Call(ConsoleCommand command, String argument, Format format, Request request, Answer answer) {
    static Call of(Request request, Answer answer) {
        String argument = request.parameters().get("argument").orElse("").strip();
        ConsoleCommand command =
                ConsoleCommand.named(request.parameters().get("command").orElse(""), argument);
        return new Call(command, argument, Output.format(request), request, answer);
    }

    Source source() {
        return request.source();
    }

    Settings settings() {
        return source().settings().get();
    }

    Source.LiveAgent agent() {
        Source.LiveAgent agent = source().agent();
        if (agent == null) {
            throw new FabtallyException(
                    "'perfmgr %s' needs a running agent, and none holds %s. Start one with 'fabtally run'."
                            .formatted(command.label(), source().directory()));
        }
        return agent;
    }

    Controls controls() {
        return agent().controls()
                .orElseThrow(() -> new FabtallyException(
                        "The agent is not collecting yet. 'fabtally status' says why; ask again when it is."));
    }

    boolean removesMissingNodes() {
        Source.LiveAgent agent = source().agent();
        boolean bySetting = settings().isOn(Setting.REMOVE_MISSING_NODES);
        return agent == null
                ? bySetting
                : agent.controls().flatMap(Controls::removesMissingNodes).orElse(bySetting);
    }

    /** The console's lines in a table, and the facts in the other formats. */
    void reply(String lines, Map<String, ?> facts) throws IOException {
        if (format == Format.TABLE) {
            lines.lines().forEach(Output.text(answer)::line);
        } else if (format == Format.JSON) {
            Output.json(answer)
                    .object()
                    .fields(List.copyOf(facts.keySet()), List.copyOf(facts.values()))
                    .finish();
        } else {
            Rows rows = Output.csv(answer, List.of("name", "value"));
            facts.forEach((name, value) -> rows.add(name, value));
            rows.finish();
        }
    }

    /** The console's own line in a table, as scripts expect it there; an error in the other formats. */
    void sayNotFound() throws IOException {
        String line = NodeChoice.notFound(argument);
        if (format != Format.TABLE) {
            throw new UsageException(line);
        }
        answer.exitStatus(1);
        Output.text(answer).line(line);
    }
}
