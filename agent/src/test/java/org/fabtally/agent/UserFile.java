package org.fabtally.agent;

import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.fabtally.agent.api.TokenFile;
import org.fabtally.agent.check.CableList;
import org.fabtally.agent.check.ThresholdFile;
import org.fabtally.agent.collect.settings.CollectorSettings;
import org.fabtally.agent.imports.Parsed;
import org.fabtally.agent.settings.Configuration;
import org.fabtally.agent.settings.Setting;
import org.fabtally.agent.settings.Settings;
import org.fabtally.agent.settings.Site;
import org.fabtally.agent.slurm.JobChoice;
import org.fabtally.agent.slurm.JobListing;
import org.fabtally.emulator.blueprint.Blueprint;
import org.fabtally.emulator.blueprint.Blueprints;
import org.fabtally.model.text.UserText;
import org.junit.platform.commons.support.ReflectionSupport;

/** Each kind of file that users give to fabtally, with a clean sample. A ¦ stands where a spreadsheet has a column end. */
enum UserFile {
    SETTINGS(" = ", """
            interval = "5s"
            retries = 3
            m_key = 0xfedcba9876543210
            [groups]
            storage = ["oss[01-16]", "zürich*"]
            [alerts]
            fabric = "hall b"
            [check]
            congested_share = 0.25
            """),
    OPENSM_CONF(" ", """
            perfmgr_sweep_time_s¦5
            node_name_map_name¦/etc/zürich/names
            perfmgr_redir¦FALSE
            transaction_timeout¦1500
            """),
    OPAFM_XML("", """
            <?xml version="1.0" encoding="utf-8"?>
            <Config>
              <Common>
                <DeviceGroups><DeviceGroup><Name>d</Name><NodeDesc>zürich 1</NodeDesc></DeviceGroup></DeviceGroups>
                <PmPortGroups><PmPortGroup><Name>g</Name><Monitor>d</Monitor></PmPortGroup></PmPortGroups>
                <Pm><SweepInterval>15</SweepInterval></Pm>
              </Common>
            </Config>
            """),
    NAME_MAP(" ", """
            0x0002c90300a1b2c0¦"zürich leaf 1"
            0x0002c90300a1b2d0¦spine2
            """),
    M_KEYS(" ", """
            0x0002c90300a1b2c0¦0x0000000000001234
            0x0002c90300a1b2d0¦0xfedcba9876543210
            """),
    THRESHOLDS("=", """
            SymbolErrorCounter¦1000
            LinkDownedCounter¦3
            """),
    CABLES(",", """
            guid¦port¦label
            0x0002c90300a1b2c0¦7¦zürich 12
            0x0002c90300a1b2d0¦8¦B 13
            """),
    HISTORY(",", """
            time¦guid¦port¦node¦symbol_error¦transmit_data_bytes
            2026-03-21T14:00:00.000Z¦0x0002c90300a1b2c0¦7¦zürich 1¦0¦1234567
            2026-03-21T14:00:10.000Z¦0x0002c90300a1b2c0¦7¦zürich 1¦5¦1234567890123456
            """),
    JOBS("|", """
            JobID¦JobName¦NodeList¦Start¦End
            45704744¦zürich¦cn[001-004]¦2026-03-21T14:00:00¦2026-03-21T15:00:00
            45704745¦b¦cn005¦2026-03-21T14:30:00¦2026-03-22T16:10:20
            """),
    TOKENS("", "0123456789abcdef0123\nfedcba98765432100123\n"),
    TOPOLOGY("", """
            switchguid=0x2c90300a1b2c0(2c90300a1b2c0)
            Switch\t8 "S-0002c90300a1b2c0"\t\t# "zürich 1" base port 0 lid 2 lmc 0
            [1]\t"H-0002c90300a1b2d0"[1](2c90300a1b2d1) \t\t# "cn1 HCA-1" lid 3 4xHDR

            caguid=0x2c90300a1b2d0
            Ca\t1 "H-0002c90300a1b2d0"\t\t# "cn1 HCA-1"
            [1](2c90300a1b2d1) \t"S-0002c90300a1b2c0"[1]\t\t# lid 3 lmc 0 "zürich 1" lid 2 4xHDR
            """),
    PORT_LIST("", """
            SW     2  1 0x0002c90300a1b2c0 4x EDR - CA     3  1 0x0002c90300a1b2d1 ( 'zürich 1' - 'cn1 HCA-1' )
            CA     3  1 0x0002c90300a1b2d1 4x EDR - SW     2  1 0x0002c90300a1b2c0 ( 'cn1 HCA-1' - 'zürich 1' )
            """),
    IBSIM_NET("", """
            Switch 8 "zürich"
            [1] "cn1"[1]

            Hca 1 "cn1"
            [1] "zürich"[1]
            """),
    OPAREPORT("", """
            <?xml version="1.0" encoding="utf-8" ?>
            <Report>
            <Link><Rate>100g</Rate>
            <Port><NodeGUID>0x0002c90300a1b2c0</NodeGUID><PortNum>3</PortNum><NodeType>SW</NodeType><NodeDesc>zürich 1</NodeDesc></Port>
            <Port><NodeGUID>0x0002c90300a1b2d0</NodeGUID><PortNum>1</PortNum><NodeType>FI</NodeType><NodeDesc>cn1 hfi1_0</NodeDesc></Port>
            </Link>
            </Report>
            """);

    static final String COLUMN_END = "¦";

    private final String separator;
    final String cells;

    UserFile(String separator, String cells) {
        this.separator = separator;
        this.cells = cells;
    }

    String clean() {
        return cells.replace(COLUMN_END, separator);
    }

    /** All that fabtally takes from the file. */
    String read(Path file) throws Exception {
        return String.valueOf(
                switch (this) {
                    case SETTINGS -> valuesOf(Settings.load(siteOf(file), Map.of()));
                    case OPENSM_CONF -> valuesOf(naming(Setting.OPENSM_CONF, file));
                    case OPAFM_XML -> valuesOf(naming(Setting.OPAFM_XML, file));
                    case NAME_MAP -> collector(Setting.NODE_NAME_MAP, file).names();
                    case M_KEYS -> collector(Setting.GUID2MKEY, file).keys().byPortGuid();
                    case THRESHOLDS -> ThresholdFile.read(file);
                    case CABLES -> entriesOf(CableList.read(file));
                    case HISTORY -> Parsed.of(file).readings;
                    case JOBS -> jobsIn(file);
                    case TOKENS -> TokenFile.read(file);
                    case TOPOLOGY, PORT_LIST, IBSIM_NET, OPAREPORT -> partsOf(Blueprints.read(file));
                });
    }

    private static Site siteOf(Path file) {
        return new Site("default", file, Map.of(), Path.of("/nonexistent"));
    }

    private static Settings naming(Setting setting, Path file) {
        return Settings.load(siteOf(null), Map.of(setting, file.toString()));
    }

    private static CollectorSettings collector(Setting setting, Path file) {
        return Configuration.collector(naming(setting, file));
    }

    private static List<?> valuesOf(Settings settings) {
        return List.of(
                Arrays.stream(Setting.values())
                        .filter(setting -> settings.isSet(setting) && settings.origin(setting) != Settings.Origin.FLAG)
                        .map(setting -> setting.key() + "=" + settings.text(setting))
                        .toList(),
                settings.groups());
    }

    private static Object entriesOf(CableList cables) throws Exception {
        return ReflectionSupport.tryToReadFieldValue(CableList.class.getDeclaredField("entries"), cables)
                .get();
    }

    private static List<?> jobsIn(Path file) {
        String origin = "the job listing " + file;
        String text = UserText.read(file, "the job listing", JobListing.LARGEST_BYTES);
        return JobChoice.of(new JobListing(text, origin, ZoneOffset.UTC, 1L << 41).jobs(), List.of(), origin);
    }

    private static List<?> partsOf(Blueprint blueprint) {
        return List.of(blueprint.nodes(), blueprint.cables());
    }
}
