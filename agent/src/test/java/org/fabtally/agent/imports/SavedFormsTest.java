package org.fabtally.agent.imports;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people and their programs save them read like clean ones. */
class SavedFormsTest {
    private static final String HEADER =
            "time,guid,port,node,peer_guid,peer_port,transmit_data_bytes,symbol_error,offset_ms,quality\n";
    private static final String FIRST = """
            2026-03-01T14:00:00.000Z,0x00000000000000a1,7,zürich,0x00000000000000b2,1,1234567,0,3,
            2026-03-01T14:00:00.000Z,0x00000000000000b2,1,node 1,0x00000000000000a1,7,18446744073709551615,,4,
            """;
    private static final String SECOND = """
            2026-03-01T14:00:10.000Z,0x00000000000000a1,7,zürich,0x00000000000000b2,1,2234567,5,0,reset:symbol_error gap
            """;
    private static final String CLEAN = HEADER + FIRST + SECOND;
    private static final List<String> READINGS = List.of(
            "1772373600000+3 0x00000000000000a1:7 [zürich] 0x00000000000000b2:1"
                    + " transmit_data_bytes=1234567 symbol_error=0",
            "1772373600000+4 0x00000000000000b2:1 [node 1] 0x00000000000000a1:7"
                    + " transmit_data_bytes=18446744073709551615",
            "1772373610000+0 0x00000000000000a1:7 [zürich] 0x00000000000000b2:1"
                    + " transmit_data_bytes=2234567 symbol_error=5 reset:symbol_error gap");

    static Stream<Arguments> forms() throws IOException {
        return Stream.of(
                text("clean", CLEAN),
                text("byte-order mark", "\uFEFF" + CLEAN),
                text("CR LF", CLEAN.replace("\n", "\r\n")),
                text("CR", CLEAN.replace("\n", "\r")),
                text("no last line end", CLEAN.strip()),
                text("semicolons", "sep=;\n" + CLEAN.replace(',', ';')),
                text("tabs", CLEAN.replace(',', '\t')),
                text("spaces around cells", CLEAN.replace(",", " , ")),
                text("all quoted", eachLine(line -> '"' + line.replace(",", "\",\"") + '"')),
                text("blank lines", CLEAN.replace("\n", "\n\n,,,\n \n")),
                text("title rows", "Counters of the 19\" rack, by time\n,,\n" + CLEAN),
                text("comments", HEADER + "# before the reboot\n" + FIRST + SECOND),
                text("files joined", HEADER + FIRST + "\uFEFF" + HEADER + SECOND),
                text("empty columns after", eachLine(line -> line + ",,")),
                text("empty last cells dropped", CLEAN.replace(",\n", "\n")),
                text("pandas' index", "," + HEADER + FIRST.replace("2026-", "0,2026-") + "1," + SECOND),
                text("R's NA", CLEAN.replace(",,", ",NA,").replace(",\n", ",NA\n")),
                text("columns reversed", eachLine(SavedFormsTest::reversed)),
                text(
                        "other names",
                        "Time,GUID,Port,Node,Peer GUID,peer-port,PortXmitData,symbol_err_cnt,offsetMs,QUALITY\n" + FIRST
                                + SECOND),
                text("short GUIDs", CLEAN.replace("0x00000000000000a1", "0XA1")),
                text("thousands", CLEAN.replace("1234567", "\"1,234,567\"").replace("2234567", "2\u00a0234\u00a0567")),
                text("German thousands", CLEAN.replace(',', ';').replace("234567", ".234.567,00")),
                text(
                        "an exponent after every digit",
                        CLEAN.replace("1234567", "1.234567E+06").replace(",5,", ",5E+00,")),
                text("floating point", CLEAN.replace(",5,", ",5.0,").replace(",7,", ",7.0,")),
                arguments("UTF-16LE", ("\uFEFF" + CLEAN.replace(',', '\t')).getBytes(UTF_16LE)),
                arguments("UTF-16BE with no mark", CLEAN.getBytes(UTF_16BE)),
                arguments("Windows-1252", CLEAN.getBytes(Charset.forName("windows-1252"))),
                arguments("gzip", gzip(CLEAN)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("forms")
    void readsAsTheCleanFileDoes(String form, byte[] file) {
        assertThat(Parsed.of(file).readings).isEqualTo(READINGS);
    }

    @Test
    void everyMemberOfAGzipStreamIsReadThoughAPipePausesBetweenThem() throws IOException {
        var pipe = new SequenceInputStream(
                new ByteArrayInputStream(gzip(HEADER + FIRST)), new ByteArrayInputStream(gzip(SECOND)));
        assertThat(Parsed.of(pipe, ImportSettings.NONE).readings).isEqualTo(READINGS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2026-03-21T14:05:00Z",
                "2026-03-21t14:05z",
                "2026-03-21 14:05:00+00",
                "2026-03-21 14:05:00.000000 UTC",
                "2026-03-21 14:05:00 +0000 UTC",
                "2026-03-21T16:05:00,000+02:00",
                "20260321T140500Z",
                "2026/3/21 14:05",
                "3/21/2026 2:05:00 PM",
                "21/03/26 14:05",
                "21.03.2026, 14:05",
                "21-Mar-2026 14:05:00",
                "Sat, 21 Mar 2026 14:05:00 GMT",
                "March 21, 2026 2:05 pm",
                "1774101900",
                "1774101900.000",
                "1774101900000",
                "1774101900000000000"
            })
    void timesAreReadInAnySpelling(String spelling) {
        assertThat(new RowTimes(ZoneOffset.UTC, null).parse(spelling)).isEqualTo(millis("2026-03-21T14:05:00Z"));
    }

    @Test
    void theOrderOfDayAndMonthIsTakenFromTheUserOrFromAnEarlierRow() {
        assertThat(new RowTimes(ZoneOffset.UTC, DateOrder.DMY).parse("01/02/2026"))
                .isEqualTo(millis("2026-02-01T00:00:00Z"));
        RowTimes times = new RowTimes(ZoneOffset.UTC, null);
        times.parse("01/31/2026");
        assertThat(times.parse("02/01/2026")).isEqualTo(millis("2026-02-01T00:00:00Z"));
    }

    @Test
    void theHourThatComesTwiceIsReadInOrder() {
        RowTimes times = new RowTimes(ZoneId.of("Europe/Paris"), null);
        assertThat(Stream.of("2026-10-25 02:50", "2026-10-25 02:00", "2026-10-25 02:50")
                        .map(times::parse))
                .containsExactly(
                        millis("2026-10-25T00:50:00Z"), millis("2026-10-25T01:00:00Z"), millis("2026-10-25T01:50:00Z"));
    }

    @Test
    void whatIsPassedOverOrAssumedIsSaid() {
        assertThat(Parsed.of("time,guid,port,rack,xmit_data\n1774101900,0x1,1,A4,8\n").warnings)
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("rack", "left out"),
                        warning -> assertThat(warning).contains("xmit_data", "read as bytes"));
    }

    @Test
    void digitsThatMayBeLostAreWarnedOf() {
        String start = "time,guid,port,rcv_err\n1774101900,0x1,1,";

        assertThat(Parsed.of(start + "12").warnings).singleElement().asString().contains("Row 2", "cut short");
        assertThat(Parsed.of(start + "1234567890123450\n").warnings)
                .singleElement()
                .asString()
                .contains("rounded");
        assertThat(Parsed.of(start + "1234567890123456\n").warnings).isEmpty();
    }

    @Test
    void plainDigitsAgreeWithTheLibraryAndNoticeAnyOtherByte() throws IOException {
        Random random = new Random(3);
        long[] values = random.longs(20_000)
                .map(value -> value >>> (1 + random.nextInt(63)))
                .toArray();
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (long value : values) {
            byte[] cell = (value + ",").getBytes(UTF_8);
            file.write(cell);
            int stray = random.nextBoolean() ? random.nextInt('9' + 1, 256) : random.nextInt('-', '0');
            cell[random.nextInt(cell.length - 1)] = (byte) stray;
            file.write(cell);
            file.write("18446744073709551616\n".getBytes(UTF_8));
        }
        CsvReader csv = new CsvReader(new ByteArrayInputStream(file.toByteArray()));
        for (long value : values) {
            csv.next();
            assertThat(new long[] {csv.number(0), csv.number(1), csv.number(2)})
                    .containsExactly(value, CsvReader.NOT_PLAIN, CsvReader.NOT_PLAIN);
        }
    }

    private static long millis(String time) {
        return Instant.parse(time).toEpochMilli();
    }

    private static Arguments text(String form, String file) {
        return arguments(form, file.getBytes(UTF_8));
    }

    private static String eachLine(UnaryOperator<String> change) {
        return CLEAN.lines().map(change).collect(Collectors.joining("\n", "", "\n"));
    }

    private static String reversed(String line) {
        List<String> cells = Arrays.asList(line.split(",", -1));
        Collections.reverse(cells);
        return String.join(",", cells);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
