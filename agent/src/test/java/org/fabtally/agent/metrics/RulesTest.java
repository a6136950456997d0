package org.fabtally.agent.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.fabtally.peers.PeerProcess;
import org.fabtally.peers.Peers;
import org.junit.jupiter.api.Test;

class RulesTest {
    private static final Path TESTS = Promtool.RULES.resolveSibling("fabtally.rules.test.yml");

    @Test
    void theRulesPassTheirUnitTests() {
        assertThat(PeerProcess.run(Peers.command("promtool", "test", "rules", TESTS.toString()))
                        .successfulOut())
                .contains("SUCCESS");
    }

    @Test
    void everyRuleHasAUnitTest() throws IOException {
        List<String> rules = namesIn(Promtool.RULES, "- alert: (\\w+)");
        assertThat(namesIn(TESTS, "- alertname: (\\w+)")).isNotEmpty().hasSameElementsAs(rules);
    }

    private static List<String> namesIn(Path file, String pattern) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(file))
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}
