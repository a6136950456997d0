package org.fabtally.agent.settings;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fabtally.agent.text.Spelling;
import org.fabtally.model.FabtallyException;
import org.fabtally.model.text.UserText;

/** Reads what concerns the PerfMgr from an opensm.conf. A key that is absent has OpenSM's default. */
final class OpenSmConf {
    private static final int LARGEST_BYTES = 1 << 20;
    private static final Pattern ENTRY = Pattern.compile("\"?([\\w-]++)\"?(?:\\s*+[=:,;]\\s*+|\\s++|$)(.*)");
    private static final Pattern NUMBER = Pattern.compile("(?i)0x([0-9a-f]{1,16})|0([0-7]{1,21})|(0|[1-9]\\d{0,19})");
    private static final long UNSIGNED_32_MAX = 0xffff_ffffL;

    private record Entry(int line, String value) {}

    private final Path file;
    private final Adoption adoption;
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final List<String> known = new ArrayList<>();

    private OpenSmConf(Path file) {
        this.file = file;
        this.adoption = new Adoption(file);
    }

    static Adoption read(Path file) {
        OpenSmConf conf = new OpenSmConf(file);
        conf.parse(UserText.read(file, "OpenSM's configuration", LARGEST_BYTES));
        conf.takeSweeps();
        conf.takeLogging();
        conf.takeFiles();
        conf.accountForTheRest();
        return conf.adoption;
    }

    /** As in OpenSM, a comment may follow a value, and of two lines for one key the last counts. */
    private void parse(String text) {
        String[] lines = text.split("\n", -1);
        for (int i = 0; i < lines.length; i++) {
            Matcher entry =
                    ENTRY.matcher(UserText.asTyped(lines[i]).split("#", -1)[0].strip());
            if (entry.matches()) {
                String value = entry.group(2).replaceFirst("^([\"'])(.*)\\1$", "$2");
                entries.put(entry.group(1).toLowerCase(Locale.ROOT).replace('-', '_'), new Entry(i + 1, value));
            }
        }
    }

    private void takeSweeps() {
        takeNumber("perfmgr_sweep_time_s", 180, 1, 86_400, Setting.INTERVAL, "s");
        takeNumber("perfmgr_max_outstanding_queries", 500, 1, 4096, Setting.WINDOW, "");
        takeNumber("transaction_timeout", 200, 1, 60_000, Setting.TIMEOUT, "ms");
        takeNumber("transaction_retries", 3, 0, 20, Setting.RETRIES, "");
        take(Setting.FOLLOW_REDIRECTIONS, isTrue("perfmgr_redir", true), "perfmgr_redir");
        take(Setting.READ_ADAPTERS, !isTrue("perfmgr_ignore_cas", false), "perfmgr_ignore_cas");
        take(Setting.REMOVE_MISSING_NODES, isTrue("perfmgr_rm_nodes", true), "perfmgr_rm_nodes");
        adoption.take(Setting.CLEAR_COUNTERS, "true", "as OpenSM's PerfMgr does");
        number("m_key").filter(key -> key.signum() != 0).ifPresent(key -> take(Setting.M_KEY, key, "m_key"));
    }

    private void takeLogging() {
        take(Setting.LOG_ERRORS, isTrue("perfmgr_log_errors", true), "perfmgr_log_errors");
        String threshold = "perfmgr_xmit_wait_threshold";
        if (isTrue("perfmgr_xmit_wait_log", false)) {
            BigInteger ticks = number(threshold).orElse(BigInteger.valueOf(65_535));
            take(
                    Setting.LOG_WAIT_THRESHOLD,
                    ticks.max(BigInteger.ONE).min(BigInteger.valueOf(UNSIGNED_32_MAX)),
                    threshold);
        } else {
            known.add(threshold);
            take(Setting.LOG_WAIT_THRESHOLD, 0, "perfmgr_xmit_wait_log");
        }
    }

    private void takeFiles() {
        path("node_name_map_name").ifPresent(map -> take(Setting.NODE_NAME_MAP, map, "node_name_map_name"));
        Path directory = path("dump_files_dir").orElse(Path.of("/var/log"));
        path("event_db_dump_file")
                .ifPresentOrElse(
                        dump -> take(Setting.DUMP_FILE, dump, "event_db_dump_file"),
                        () -> take(Setting.DUMP_FILE, directory.resolve("opensm_port_counters.log"), "dump_files_dir"));
    }

    private void accountForTheRest() {
        if (isTrue("perfmgr", false)) {
            adoption.warn("perfmgr is TRUE. If OpenSM runs with this file, its PerfMgr clears counters under fabtally."
                    + " Set it to FALSE, and give OpenSM's console 'perfmgr disable' or restart it.");
        }
        ignoreIf(
                !isTrue("perfmgr_query_cpi", true),
                "perfmgr_query_cpi",
                "without ClassPortInfo there would be no 64-bit counters");
        ignoreIf(
                text("event_plugin_name").isPresent(),
                "event_plugin_name",
                "fabtally loads no plugins; use /metrics or 'fabtally export'");
        ignoreIf(
                !text("console").orElse("off").equalsIgnoreCase("off"),
                "console",
                "the commands are 'fabtally perfmgr'");
        ignoreIf(
                number("guid").filter(guid -> guid.signum() != 0).isPresent(),
                "guid",
                "choose the local port with --ca and --ca-port");
        ignoreIf(
                isTrue("m_key_per_port", false),
                "m_key_per_port",
                "name OpenSM's file of keys in the setting guid2mkey");
        long others = 0;
        for (String key : entries.keySet()) {
            if (!known.contains(key) && key.startsWith("perfmgr")) {
                ignoreIf(true, key, ("fabtally does not know it. " + Spelling.advice(key, known, "")).strip());
            } else if (!known.contains(key)) {
                others++;
            }
        }
        if (others > 0) {
            adoption.ignore(others == 1 ? "1 other key" : others + " other keys", "not about counters");
        }
        if (others == entries.size()) {
            adoption.warn("It has no key of the PerfMgr's, so OpenSM's defaults apply. Is it the right file?");
        }
    }

    private void ignoreIf(boolean ignored, String key, String why) {
        if (ignored) {
            adoption.ignore(sourceOf(key), why);
        }
    }

    /** OpenSM takes more than makes sense, so a number beyond the setting's range is brought into it. */
    private void takeNumber(String key, long byDefault, long least, long most, Setting setting, String unit) {
        BigInteger given = number(key).orElse(BigInteger.valueOf(byDefault));
        long value = given.signum() == 0 && least > 0
                ? byDefault
                : given.min(BigInteger.valueOf(most)).longValue();
        if (!given.equals(BigInteger.valueOf(value))) {
            adoption.warn("%s is %s, outside %d to %d, so %d is used.".formatted(key, given, least, most, value));
        }
        take(setting, value + unit, key);
    }

    private void take(Setting setting, Object value, String key) {
        adoption.take(setting, value.toString(), sourceOf(key));
    }

    private String sourceOf(String key) {
        Entry entry = entries.get(key);
        return entry == null ? "OpenSM's default for " + key : key + ", line " + entry.line;
    }

    /** It is empty text where the file was cut short after the key. */
    private Optional<String> value(String key) {
        known.add(key);
        return Optional.ofNullable(entries.get(key))
                .map(Entry::value)
                .filter(value -> !value.equalsIgnoreCase("(null)"));
    }

    private Optional<String> text(String key) {
        return value(key).filter(value -> !value.isEmpty());
    }

    private Optional<Path> path(String key) {
        return text(key).map(value -> file.toAbsolutePath().resolveSibling(value));
    }

    private boolean isTrue(String key, boolean byDefault) {
        Optional<String> text = value(key);
        if (text.isPresent() && !Kind.SWITCH.accepts().test(text.get())) {
            throw refusal(key, "TRUE or FALSE");
        }
        return text.map(Kind::isYes).orElse(byDefault);
    }

    /** In C's three bases, as OpenSM reads them. */
    private Optional<BigInteger> number(String key) {
        return value(key).map(value -> {
            Matcher digits = NUMBER.matcher(value);
            if (!digits.matches()) {
                throw refusal(key, "a whole number with no unit");
            }
            return digits.group(1) != null
                    ? new BigInteger(digits.group(1), 16)
                    : new BigInteger(value, digits.group(2) != null ? 8 : 10);
        });
    }

    private FabtallyException refusal(String key, String expected) {
        Entry entry = entries.getOrDefault(key, new Entry(0, ""));
        return new FabtallyException("%s, line %d: %s cannot be %s. It must be %s."
                .formatted(
                        file,
                        entry.line,
                        key,
                        key.equals("m_key") ? "what was given" : Spelling.quote(entry.value),
                        expected));
    }
}
