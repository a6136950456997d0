package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.fabtally.agent.cli.Scenario.HDR;
import static org.fabtally.agent.cli.Scenario.port;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.fabtally.model.Event;
import org.fabtally.model.NodeType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A link that flaps in each of nine sweeps 10 s apart, after a first one on the minute. */
class EventDigestTest {
    @TempDir
    static Path directory;

    private static Scenario fabric;

    @BeforeAll
    static void record() {
        fabric = new Scenario(directory)
                .node(0x100, NodeType.ADAPTER, "cn1")
                .node(0x300, NodeType.SWITCH, "leaf")
                .cable(port(0x100, 1), port(0x300, 1), HDR)
                .sweep();
        for (int i = 1; i <= 9; i++) {
            fabric.event(Event.Kind.LINK_DOWN, port(0x300, 1), "down " + i)
                    .event(Event.Kind.LINK_UP, port(0x300, 1), "up " + i)
                    .sweep();
        }
        fabric.stop();
    }

    @Test
    void aLimitKeepsTheNewestThatWereAskedFor() {
        Outcome outcome = fabric.askOverAll("events", "--kind=link_down", "--limit=2", "--format=json");

        assertThat(outcome.json().findValuesAsText("text")).containsExactly("down 8", "down 9");
        assertThat(outcome.json().findValues("count")).isEmpty();
        assertThat(outcome.err()).contains("left out earlier events");
        assertThat(fabric.askOverAll("events", "--limit=0").err()).contains("--limit cannot be");
    }

    @Test
    void stepsCountEveryEvent() {
        JsonNode rows = fabric.askOverAll("events", "--kind=link_down,link_up", "--step=1m", "--format=json")
                .json();

        assertThat(rows.findValuesAsText("text")).containsExactly("down 1", "up 1", "down 6", "up 6");
        assertThat(rows.findValuesAsText("count")).containsExactly("5", "5", "4", "4");
        assertThat(fabric.askOverAll("events", "--step=1m").out()).contains("down 6 (and 3 more of this kind)");
    }
}
