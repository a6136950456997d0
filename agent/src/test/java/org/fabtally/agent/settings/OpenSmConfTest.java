package org.fabtally.agent.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.collect.settings.ReadPolicy;
import org.fabtally.model.FabtallyException;
import org.fabtally.peers.RealFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenSmConfTest {
    @TempDir
    Path folder;

    @Test
    void everyKeyOfThePerfMgrIsTakenOverOrSaidToBeIgnored() throws IOException {
        Files.writeString(folder.resolve("names"), "0x1 \"one\"");
        Settings settings = load("""
                routing_engine ftree
                m_key 0xfedcba
                perfmgr TRUE
                perfmgr_redir FALSE
                perfmgr_sweep_time_s 30
                perfmgr_max_outstanding_queries 100000
                perfmgr_ignore_cas TRUE
                perfmgr_rm_nodes FALSE
                perfmgr_log_errors FALSE
                perfmgr_query_cpi FALSE
                perfmgr_xmit_wait_log TRUE
                perfmgr_xmit_wait_threshold 0x100
                perfmgr_sweep_time 5
                transaction_timeout 300
                transaction_retries 0
                event_db_dump_file /srv/dump
                node_name_map_name names
                """);
        CollectorSettings collector = Configuration.collector(settings);
        assertThat(collector.interval()).isEqualTo(Duration.ofSeconds(30));
        assertThat(collector.timeout()).isEqualTo(Duration.ofMillis(300));
        assertThat(collector.retries()).isZero();
        assertThat(collector.window()).isEqualTo(4096);
        assertThat(collector.clearCounters()).isTrue();
        assertThat(collector.policy()).isEqualTo(new ReadPolicy(false, false, true, 0, 75));
        assertThat(settings.number(Setting.M_KEY)).isEqualTo(0xfedcba);
        assertThat(settings.number(Setting.LOG_WAIT_THRESHOLD)).isEqualTo(256);
        assertThat(settings.isOn(Setting.LOG_ERRORS)).isFalse();
        assertThat(settings.isOn(Setting.REMOVE_MISSING_NODES)).isFalse();
        assertThat(settings.path(Setting.DUMP_FILE)).contains(Path.of("/srv/dump"));
        assertThat(settings.path(Setting.NODE_NAME_MAP)).contains(folder.resolve("names"));
        assertThat(account(settings))
                .contains(
                        "took over interval = 30s (perfmgr_sweep_time_s, line 5)",
                        "ignored perfmgr_query_cpi, line 10",
                        "ignored perfmgr_sweep_time, line 13: fabtally does not know it. Did you mean",
                        "ignored 1 other key")
                .doesNotContain("fedcba", Integer.toString(0xfedcba));
        assertThat(settings.adoptions().get(0).warnings())
                .satisfiesExactly(
                        line -> assertThat(line).contains("so 4096 is used"),
                        line -> assertThat(line).contains("perfmgr is TRUE"));
    }

    @Test
    void absentKeysHaveOpenSmsDefaultsAndFabtallysOwnFileGoesFirst() throws IOException {
        Files.writeString(folder.resolve("opensm.conf"), "dump_files_dir /srv/osm/\nevent_db_dump_file (null)");
        Path own = Files.writeString(folder.resolve("a.toml"), "opensm_conf = 'opensm.conf'\nclear_counters = false");
        Settings settings = Settings.load(new Site("default", own, Map.of(), folder), Map.of());
        assertThat(settings.duration(Setting.INTERVAL)).isEqualTo(Duration.ofMinutes(3));
        assertThat(settings.path(Setting.DUMP_FILE)).contains(Path.of("/srv/osm/opensm_port_counters.log"));
        assertThat(settings.isOn(Setting.CLEAR_COUNTERS)).isFalse();
        assertThat(account(settings)).contains("overridden by clear_counters = false");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFFperfmgr_sweep_time_s 8\r\n",
                "Our settings, as of March\n\n\tPERFMGR_SWEEP_TIME_S\t8  # was 180",
                "perfmgr_sweep_time_s = \"8\"",
                "perfmgr-sweep-time-s:\u00a00x8",
                "perfmgr_sweep_time_s 5\r#perfmgr_sweep_time_s 6\rperfmgr_sweep_time_s 010"
            })
    void filesAsPeopleSaveThemReadAlike(String text) throws IOException {
        assertThat(load(text).duration(Setting.INTERVAL)).isEqualTo(Duration.ofSeconds(8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"perfmgr_sweep_time_s 3m", "transaction_retries -1", "perfmgr_redir maybe", "m_key fedcba"})
    void aBadValueIsRefusedWithItsLine(String line) {
        assertThatThrownBy(() -> load("# comment\n" + line))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContaining("opensm.conf, line 2: " + line.split(" ", -1)[0] + " cannot be")
                .hasMessageNotContaining("fedcba");
    }

    @Test
    void aFileOfAnotherKindIsPointedOut() throws IOException {
        assertThat(load("Default=0x7fff : ALL=full;").adoptions().get(0).warnings())
                .singleElement()
                .asString()
                .contains("Is it the right file?");
    }

    @Test
    void aRealSitesFileIsRead() throws IOException {
        Settings settings = load(Files.readString(RealFiles.path("opensm-perfmgr-5s.conf")));
        assertThat(settings.duration(Setting.INTERVAL)).isEqualTo(Duration.ofSeconds(5));
        assertThat(settings.isSet(Setting.M_KEY)).isFalse();
        assertThat(settings.path(Setting.DUMP_FILE)).contains(Path.of("/var/log/opensm_port_counters.log"));
    }

    private Settings load(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("opensm.conf"), text);
        return Settings.load(new Site("default", null, Map.of(), folder), Map.of(Setting.OPENSM_CONF, file.toString()));
    }

    private static String account(Settings settings) {
        return String.join("\n", settings.adoptions().get(0).account(settings));
    }
}
