package org.fabtally.agent.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.text.UsageException;
import org.fabtally.model.FabtallyException;
import org.fabtally.storage.StoreSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @TempDir
    Path root;

    @Test
    void aFlagBeatsTheEnvironmentWhichBeatsTheFile() throws IOException {
        Settings settings = load(
                "interval = \"30s\"\nwindow = 10\nretries = 5\n",
                Map.of("FABTALLY_INTERVAL", "20s", "FABTALLY_WINDOW", "20", "FABTALLY_RETRIES", ""),
                Map.of(Setting.INTERVAL, "1s"));
        CollectorSettings collector = Configuration.collector(settings);
        assertThat(collector.interval()).isEqualTo(Duration.ofSeconds(1));
        assertThat(collector.window()).isEqualTo(20);
        assertThat(collector.retries()).isEqualTo(5);
    }

    @Test
    void theTablesDefaultsAreThePartsOwn() throws IOException {
        assertThat(Configuration.collector(load(""))).isEqualTo(CollectorSettings.DEFAULTS);
        assertThat(Configuration.store(load(""))).isEqualTo(StoreSettings.DEFAULTS);
    }

    @Test
    void dataLiesInVarOnlyForAFabricWithAFileInEtc() throws IOException {
        Site site = new Site("storage", null, Map.of("HOME", "/home/a"), root);
        assertThat(Settings.load(site, Map.of()).dataDirectory()).hasToString("/home/a/.local/state/fabtally/storage");
        assertThat(Settings.load(new Site("storage", null, Map.of("XDG_STATE_HOME", "/state"), root), Map.of())
                        .dataDirectory())
                .hasToString("/state/fabtally/storage");

        Files.writeString(Files.createDirectories(root.resolve("etc/fabtally")).resolve("storage.toml"), "retries = 7");
        Settings installed = Settings.load(site, Map.of());
        assertThat(installed.dataDirectory()).isEqualTo(root.resolve("var/lib/fabtally/storage"));
        assertThat(installed.integer(Setting.RETRIES)).isEqualTo(7);
    }

    @Test
    void retentionsOutOfOrderAreRefusedWithWhereEachComesFrom() {
        assertThatThrownBy(() -> Configuration.store(load("\n[storage]\nraw_retention = '200d'")))
                .hasMessageContaining("storage.raw_retention = 200d (" + root.resolve("fabtally.toml") + ", line 3)")
                .hasMessageContaining("storage.minute_retention = 100d (the default)");
        assertThatThrownBy(
                        () -> Configuration.store(load("", Map.of("FABTALLY_STORAGE_HOUR_RETENTION", "9d"), Map.of())))
                .hasMessageContaining("storage.hour_retention = 9d (FABTALLY_STORAGE_HOUR_RETENTION)");
    }

    @Test
    void aMisspeltVariableIsPointedOutWithoutItsValue() throws IOException {
        Map<String, String> environment = Map.of(
                "FABTALLY_MKEY", "0xfedcba",
                "FABTALLY_INTERVAL", "1s",
                "FABTALLY_JAVA_OPTS", "-Xmx1g",
                "FABTALLY_PEERS", "/opt",
                "FABTALLY_REQUIRE_PEERS", "1",
                "FABTALLY_REAL_FILES", "/opt",
                "INTERVALL", "1s");
        assertThat(Mistakes.misspeltVariables(load("", environment, Map.of()).site()))
                .containsExactly("The variable 'FABTALLY_MKEY' is ignored. Did you mean FABTALLY_M_KEY?");
    }

    @Test
    void aFabricsNameCannotLeaveItsDirectory() {
        assertThatThrownBy(() -> Site.of("../x", null, Map.of())).isInstanceOf(UsageException.class);
    }

    @Test
    void pathsInTheFileStartFromItsDirectory() throws IOException {
        assertThat(load("\uFEFF# saved on Windows\r\ndata = 'history'\r\n").dataDirectory())
                .isEqualTo(root.resolve("history"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            # intreval\\n\\nintreval = "1s"\\nwindow = 4         | line 3: there is no setting 'intreval'. Did you mean 'interval'?
            allowed_hosts = [\\n"a",\\n"b"]\\n[log]\\nlevl = "x" | line 5: there is no setting 'log.levl'. Did you mean 'log.level'?
            [log]\\ninterval = "1s"                              | line 2: there is no setting 'log.interval'. 'interval' belongs above
            window = 4\\ninterval = 10                           | line 2: interval cannot be '10'. It must be a time
            discovery = "direct"                                 | line 1: discovery cannot be 'direct'. It must be one of auto, directed, sa. Did you mean 'directed'?
            \\nwindow = 0                                        | line 2: window cannot be '0'. It must be a whole number from 1
            window = 99999999999999999999999                     | line 1: window cannot be
            window = 4\\ninterval = 10s\\n\\nretries = 1         | line 2: this is not valid TOML
            window = 4\\nwindow = 5\\n# more\\n\\nretries = 1    | line 2: this key is set twice
            """)
    void aMistakeIsRefusedWithItsLine(String file, String message) {
        assertThatThrownBy(() -> load(file.replace("\\n", "\n")))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContaining("fabtally.toml, " + message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"m_key = 0xfedcba9876543210", "m_key = '0xFEDCBA9876543210'", "m_key = 18364758544493064720"})
    void anMKeyUsesAllItsBitsAndIsNeverShown(String line) throws IOException {
        Settings settings = load(line);
        assertThat(Configuration.collector(settings).keys().common()).isEqualTo(0xfedcba9876543210L);
        assertThat(settings.shown(Setting.M_KEY)).isEqualTo("(hidden)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "m_key = '0xfedcba98z'",
                "m_key 0xfedcba98",
                "mkey = 0xfedcba98",
                "m_key = 0xfedcba98z",
                "m_key = \"0xfedcba98"
            })
    void aMistypedMKeyIsNotRepeated(String line) {
        assertThatThrownBy(() -> load(line))
                .hasMessageContaining("line 1")
                .hasMessageNotContaining("fedcba")
                .hasNoCause();
    }

    @Test
    void aBadVariableIsNamed() {
        assertThatThrownBy(() -> load("", Map.of("FABTALLY_LOG_LEVEL", "loud"), Map.of()))
                .hasMessageStartingWith("FABTALLY_LOG_LEVEL cannot be 'loud'");
    }

    private Settings load(String file) throws IOException {
        return load(file, Map.of(), Map.of());
    }

    private Settings load(String file, Map<String, String> environment, Map<Setting, String> flags) throws IOException {
        Path path = Files.writeString(root.resolve("fabtally.toml"), file);
        return Settings.load(new Site("default", path, environment, root), flags);
    }
}
