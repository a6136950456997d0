package org.fabtally.agent;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.fabtally.agent.UserFile.CABLES;
import static org.fabtally.agent.UserFile.COLUMN_END;
import static org.fabtally.agent.UserFile.HISTORY;
import static org.fabtally.agent.UserFile.JOBS;
import static org.fabtally.agent.UserFile.M_KEYS;
import static org.fabtally.agent.UserFile.NAME_MAP;
import static org.fabtally.agent.UserFile.OPAFM_XML;
import static org.fabtally.agent.UserFile.OPAREPORT;
import static org.fabtally.agent.UserFile.OPENSM_CONF;
import static org.fabtally.agent.UserFile.PORT_LIST;
import static org.fabtally.agent.UserFile.SETTINGS;
import static org.fabtally.agent.UserFile.THRESHOLDS;
import static org.fabtally.agent.UserFile.TOKENS;
import static org.fabtally.agent.UserFile.TOPOLOGY;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.fabtally.model.FabtallyException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kind of file in every form that people save it: it reads like the clean one, or the message says why not. */
class UserFilesTest {
    private static final Set<UserFile> ALL = EnumSet.allOf(UserFile.class);
    private static final Set<UserFile> TABLES =
            EnumSet.of(OPENSM_CONF, NAME_MAP, M_KEYS, THRESHOLDS, CABLES, HISTORY, JOBS);
    private static final String GUID = "0x0002c90300a1b2c0";

    private Path path;

    @BeforeEach
    void nameAFile(@TempDir Path folder) {
        path = folder.resolve("saved");
    }

    static Stream<Arguments> harmlessForms() {
        return Stream.of(
                        bytes("UTF-16 with a mark", ALL, file -> ("\uFEFF" + file.clean()).getBytes(UTF_16LE)),
                        bytes("UTF-16 without", ALL, file -> file.clean().getBytes(UTF_16BE)),
                        bytes("Windows-1252", ALL, file -> file.clean().getBytes(Charset.forName("windows-1252"))),
                        bytes("UTF-8 with a line in Latin-1", but(OPAFM_XML), UserFilesTest::withALineInLatin1),
                        text("a byte-order mark", ALL, text -> "\uFEFF" + text),
                        text("two marks", ALL, text -> "\uFEFF\uFEFF" + text),
                        text("CR LF", ALL, text -> text.replace("\n", "\r\n")),
                        text("CR", ALL, text -> text.replace("\n", "\r")),
                        text("CR CR LF", ALL, text -> text.replace("\n", "\r\r\n")),
                        text("a console log", but(HISTORY), text -> text.replace("\n", "\r\0\n")),
                        text(
                                "colours",
                                but(HISTORY),
                                text -> lines(text, line -> "\033[01;31m" + line + "\033[m\033[K")),
                        text("no last line end", ALL, String::strip),
                        text("DOS's end mark", ALL, text -> text + "\u001a"),
                        text("blank lines", ALL, text -> "\n" + text.replace("\n", "\n \n\n")),
                        // An imported name is kept to the character, as export wrote it.
                        text("no-break spaces", but(HISTORY), text -> text.replace(" ", "\u00a0")),
                        text("narrow no-break spaces", ALL, text -> text.replace("\n", "\u202f\n")),
                        text("zero-width spaces", ALL, text -> text.replace("\n", "\u200b\n")),
                        text("smart quotes", but(OPAFM_XML), text -> text.replaceAll("\"(.*?)\"", "“$1”")),
                        text("German quotes", but(OPAFM_XML), text -> text.replaceAll("\"(.*?)\"", "„$1“")),
                        text(
                                "a title",
                                but(SETTINGS, OPAFM_XML, THRESHOLDS, TOKENS),
                                text -> "Hall 2, saved by Ann\n\n" + text),
                        sheet("commas", ",", "", row -> row),
                        sheet("semicolons", ";", "", row -> row),
                        sheet("tabs", "\t", "", row -> row),
                        sheet("a sep= line", ";", "sep=;\n", row -> row),
                        sheet("empty columns", ",", "", row -> row + COLUMN_END + COLUMN_END),
                        sheet("empty rows", ";", ";;\n", row -> row + "\n;;"),
                        sheet("quoted cells", ",", "", row -> quoted(row.replace("\"", ""))),
                        bytes(
                                "quotes in quoted cells",
                                Set.of(NAME_MAP),
                                file -> lines(file.cells, UserFilesTest::quoted)
                                        .replace(COLUMN_END, ",")
                                        .getBytes(UTF_8)),
                        text(
                                "whole lines in a column",
                                EnumSet.of(OPENSM_CONF, NAME_MAP, M_KEYS, THRESHOLDS, TOPOLOGY, PORT_LIST),
                                text -> lines(text, UserFilesTest::quoted)),
                        bytes(
                                "a column of remarks",
                                EnumSet.of(NAME_MAP, M_KEYS),
                                file -> file.cells
                                        .replace(COLUMN_END, ";")
                                        .replace("\n", ";rack 4\n")
                                        .getBytes(UTF_8)))
                .flatMap(forms -> forms);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("harmlessForms")
    void readsLikeTheCleanFile(UserFile file, String form, byte[] saved) throws Exception {
        String clean = file.read(Files.writeString(path, file.clean()));

        assertThat(clean).containsAnyOf("zürich", "0123456789abcdef", "=4660", "=1000", "cn005");
        assertThat(file.read(Files.write(path, saved))).isEqualTo(clean);
    }

    static Stream<Arguments> damage() {
        return Stream.of(
                arguments(NAME_MAP, GUID, "7.83965E+14", 1, "rounded"),
                arguments(NAME_MAP, GUID, "2c90300a1b2c0", 1, "must be a node GUID"),
                arguments(NAME_MAP, "spine2", "x".repeat(1025), 2, "1,024 characters"),
                arguments(NAME_MAP, " 1\"", "", 1, "in quotes"),
                arguments(M_KEYS, GUID, "7,83965E+14", 1, "rounded"),
                arguments(M_KEYS, "0xfedcba9876543210", "1.83648E+19", 2, "hexadecimal digits"),
                arguments(CABLES, GUID, "7.83965E+14", 2, "rounded"),
                arguments(CABLES, GUID, "7.83965E14", 2, "rounded"),
                arguments(CABLES, ",7,", ",7-Jan,", 2, "Give the number"),
                arguments(HISTORY, GUID, "7.83965E+14", 2, "spreadsheet"),
                arguments(HISTORY, "1234567890123456", "1.23457E+15", 3, "rounded"),
                arguments(HISTORY, "1234567890123456", "\"1,2E+15\"", 3, "rounded"),
                arguments(HISTORY, ",5,", ",\"5,5\",", 3, "not a whole number"),
                arguments(HISTORY, "2026-03-21T14:00:00.000Z", "46102.58333", 2, "spreadsheet"),
                arguments(HISTORY, "2026-03-21T14:00:00.000Z", "00:00.0", 2, "spreadsheet"),
                arguments(HISTORY, "2026-03-21T14:00:00.000Z", "3/4/26 14:00", 2, "--date-order"),
                arguments(JOBS, "45704744", "4.57E+07", 2, "spreadsheet"),
                arguments(JOBS, "45704744", "45.704.744", 2, "spreadsheet"),
                arguments(JOBS, "2026-03-21T14:00:00", "3/21/26 14:00", 2, "spreadsheet"),
                arguments(JOBS, "2026-03-21T14:00:00", "46102.58333", 2, "spreadsheet"),
                arguments(JOBS, "T16:10:20\n", "", 3, "cut short"),
                arguments(JOBS, ":10:20\n", "", 3, "cut short"),
                arguments(THRESHOLDS, "1000", "1E+03", 1, "whole number"),
                arguments(THRESHOLDS, "1000", "1.000", 1, "whole number"),
                arguments(THRESHOLDS, "Symbol", "Hall 2\nSymbol", 1, "no counter"),
                arguments(OPENSM_CONF, "1500", "1,500", 4, "whole number"),
                arguments(OPENSM_CONF, " 1500\n", "", 4, "whole number"),
                arguments(SETTINGS, "0.25", "0,25", 9, "TOML"),
                arguments(SETTINGS, "0.25", "\"0,25\"", 9, "such as 0.1"),
                arguments(SETTINGS, "0xfedcba9876543210", "1.83648E+19", 3, "64-bit number"),
                arguments(SETTINGS, "interval", "Hall 2\ninterval", 1, "TOML"),
                arguments(SETTINGS, "*\"]", "*\",", 5, "TOML"),
                arguments(OPAFM_XML, ">15<", ">1,5<", 6, "whole number"),
                arguments(OPAFM_XML, "\n</Config>\n", "", 7, "Correct it"),
                arguments(OPAREPORT, GUID, "7.83965E+14", 3, "not a number"),
                arguments(OPAREPORT, "\n</Report>\n", "", 6, "cut short"),
                arguments(TOPOLOGY, "0x2c90300a1b2d0", "7.83965E+14", 5, "damaged"),
                arguments(TOPOLOGY, "base port", " ".repeat(1000) + "base port", 2, "1,000 characters"),
                arguments(PORT_LIST, GUID, "7.83965E+14", 1, "damaged"),
                arguments(TOKENS, "fedcba98765432100123", "“fedcba98765432100123”", 2, "one word"));
    }

    @ParameterizedTest(name = "{0}, line {3}: {4}")
    @MethodSource("damage")
    void damageIsRefusedWithItsFileAndLine(UserFile file, String from, String to, int line, String advice) {
        assertThatThrownBy(() -> file.read(Files.writeString(path, file.clean().replace(from, to))))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContainingAll(path.toString(), advice)
                .hasMessageFindingMatch("(?i)(line|row) " + line + "\\b");
    }

    @ParameterizedTest
    @EnumSource
    void whatIsNoTextIsRefusedAsSuch(UserFile file) throws Exception {
        byte[] noise = new byte[4096];
        new Random(1).nextBytes(noise);
        byte[] clean = file.clean().getBytes(UTF_8);

        refused(file, path, "no such file");
        refused(file, path.getParent(), "s a directory");
        refused(file, Files.write(path, noise), "not text");
        refused(file, Files.write(path, Arrays.copyOf(clean, clean.length + 100)), "zero byte");
        refused(file, Files.writeString(path, "PK\3\4\24\0"), "spreadsheet");
        refused(file, Files.writeString(path, "{\\rtf1\\ansi\n" + file.clean()), "plain text");
        refused(file, Files.write(path, new byte[] {0x30, (byte) 0x82, 1, 0}), "PEM");
        refused(file, Files.writeString(path, "BZh91AY&SY"), "Unpack");
    }

    /** Where no file is a valid choice, so is an empty one. */
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"SETTINGS", "OPENSM_CONF", "NAME_MAP", "M_KEYS", "THRESHOLDS"})
    void anEmptyFileIsRefused(UserFile file) throws Exception {
        refused(file, Files.writeString(path, ""), "");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "OPENSM_CONF")
    void aHugeLineIsRefusedAndNotRepeated(UserFile file) throws Exception {
        refused(file, Files.writeString(path, "1 ".repeat(400_000)), "");
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"PORT_LIST", "IBSIM_NET", "OPAREPORT"})
    void aFileWithNoEndIsRefusedAtTheLimit(UserFile file) {
        refused(file, Path.of("/dev/zero"), "the limit of");
    }

    @ParameterizedTest
    @EnumSource
    void aFileCutAnywhereIsReadOrRefusedButNeverCrashes(UserFile file) throws Exception {
        String clean = file.clean();
        for (int length = 0; length < clean.length(); length += 3) {
            try {
                file.read(Files.writeString(path, clean.substring(0, length)));
            } catch (FabtallyException refusal) {
                assertThat(refusal).hasMessageContaining(path.toString());
            }
        }
    }

    /** Trying each start of the file in turn would take minutes. */
    @Test
    void theLineOfAMistakeIsFoundInALongSettingsFile() throws Exception {
        String items = "\n" + "\"cn1\",\n".repeat(9000);

        refused(SETTINGS, Files.writeString(path, "[groups]\nall = [" + items + "]"), "line 2:");
        refused(SETTINGS, Files.writeString(path, "[groups]\nmine = [" + items), "line 2:");
        refused(SETTINGS, Files.writeString(path, "\nca = \"\"\"" + "\n".repeat(60_000)), "line 2:");
        refused(SETTINGS, Files.writeString(path, "a.".repeat(30_000) + "a = 1"), "line 1:");
    }

    private static void refused(UserFile file, Path path, String cause) {
        assertThatThrownBy(() -> file.read(path))
                .isInstanceOf(FabtallyException.class)
                .hasMessageContainingAll(path.toString(), cause)
                .message()
                .hasSizeLessThan(500);
    }

    private static Set<UserFile> but(UserFile first, UserFile... rest) {
        return EnumSet.complementOf(EnumSet.of(first, rest));
    }

    private static Stream<Arguments> bytes(String form, Set<UserFile> files, Function<UserFile, byte[]> save) {
        return files.stream().map(file -> arguments(file, form, save.apply(file)));
    }

    private static Stream<Arguments> text(String form, Set<UserFile> files, UnaryOperator<String> change) {
        return bytes(form, files, file -> change.apply(file.clean()).getBytes(UTF_8));
    }

    private static Stream<Arguments> sheet(String form, String separator, String above, UnaryOperator<String> change) {
        return bytes(
                form,
                TABLES,
                file -> (above + lines(file.cells, change).replace(COLUMN_END, separator)).getBytes(UTF_8));
    }

    private static String lines(String text, UnaryOperator<String> change) {
        return text.lines().map(change).collect(Collectors.joining("\n", "", "\n"));
    }

    private static String quoted(String row) {
        return '"' + row.replace("\"", "\"\"").replace(COLUMN_END, '"' + COLUMN_END + '"') + '"';
    }

    private static byte[] withALineInLatin1(UserFile file) {
        String asBytes = new String(("\uFEFF" + file.clean()).getBytes(UTF_8), StandardCharsets.ISO_8859_1);
        return (asBytes + "# grün\n").getBytes(StandardCharsets.ISO_8859_1);
    }
}
