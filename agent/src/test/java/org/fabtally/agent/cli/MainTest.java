package org.fabtally.agent.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MainTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void helpIsACommandAndAnOption(Commands command) {
        String help = Outcome.of(command.label(), "--help").text();
        assertThat(help).contains("Examples:");
        assertThat(Outcome.of("help", command.label()).text()).isEqualTo(help);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            stauts                              | Did you mean 'status'?
            top --form x                        | Did you mean '--from'?
            top --from                          | Missing required parameter
            top --from yesterdayish             | is not a time
            top --from today 8:00               | --from 'today 8:00'
            mark down a --until=2026-03-01 8:00 | --until '2026-03-01 8:00'
            mark down a --from today            | Did you mean '--at'?
            job jobs.txt                        | Put --file before it
            export month.csv                    | Put -o before it
            export -o month.xlsx                | ends in .csv
            status extra                        | one too many
            status --server x --data y          | does not go with
            status --server ftp://x             | not an address
            run --interval 10                   | with its unit
            run --sweeps 0                      | 1 or more
            run --listen 127.0.0.1:99999        | an address and port
            run --ibsim --emulate fat-tree:2    | different ways to a fabric
            run --set emulator.los=1            | Did you mean 'emulator.loss'?
            run --set m_key=0xfedcba            | FABTALLY_M_KEY
            run --m-key=0xfedcba                | no option '--m-key'
            config                              | config check
            """)
    void wrongUsageIsOneLineAndStatusTwo(String words, String message) {
        Outcome outcome = Outcome.of(words.split(" ", -1));
        assertThat(outcome.err()).contains(message).hasLineCount(1).doesNotContain("fedcba");
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void aWordFromElsewhereIsPointedToItsPlace() {
        assertThat(Outcome.of("top", "--counter=symbol_error").err()).contains("Did you mean '--by'?");
        assertThat(Outcome.of("history", "--by=errors").err()).contains("Did you mean '--counter'?");
        assertThat(Outcome.of("events", "--since=-1d").err()).contains("Did you mean '--from'?");
        assertThat(Outcome.of("mark", "cn025", "repaired").err()).contains("comes one of repaired, maintenance");
        assertThat(Outcome.of("freeze", "release").err()).contains("'fabtally freeze release f1'");
    }

    @Test
    void aQueryCreatesNothingWhereThereIsNoHistory() {
        for (Path directory : List.of(folder, folder.resolve("missing"))) {
            Outcome outcome = Outcome.of("status", "--data", directory.toString());
            assertThat(outcome.status()).isEqualTo(1);
            assertThat(outcome.err()).contains(directory.toString()).hasLineCount(1);
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void configShowsOriginsAndHidesTheKeyAndChecksTheFilesNamed() throws IOException {
        String file = Files.writeString(
                        folder.resolve("a.toml"), "m_key = 0xfedcba\nretries = 9\nnode_name_map = 'names'")
                .toString();
        for (String format : List.of("table", "json", "csv")) {
            assertThat(Outcome.of("config", "show", "--config", file, "--format", format)
                            .text())
                    .containsPattern("retries\\W+(value\\W+)?9\\W+(origin\\W+)?file")
                    .doesNotContain("fedcba", Integer.toString(0xfedcba));
        }
        assertThat(Outcome.of("config", "check", "--config", file).err()).contains("names: there is no such file");
        Files.writeString(folder.resolve("names"), "0x1 a");
        assertThat(Outcome.of("config", "check", "--config", file).text()).contains("valid");
    }

    @Test
    void completionKnowsCommandsOptionsAndCounters() {
        assertThat(Outcome.of("completion").text()).contains("topology", "--clear-counters", "symbol_error");
    }

    @Test
    void verifySaysHowToNameABackup() {
        assertThat(Outcome.of("verify", "/srv/backup/monday").err()).contains("to verify with --data");
    }
}
