package org.fabtally.agent.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RefusalsTest {
    private static final String HEADER = "time,guid,port,node,peer_guid,peer_port,symbol_error,offset_ms,quality\n";
    private static final String START = HEADER + "2026-03-01T14:00:00Z,0xa1,1,leaf,0xb2,1,100,900,\n";
    private static final String ROW_3 = "2026-03-01T14:00:01Z,0xa1,1,leaf,0xb2,1,200,0,gap\n";

    static Stream<Arguments> files() {
        return Stream.of(
                arguments("", "it is empty", "export"),
                arguments("hello\nworld\n", "no header in rows 1 to 2", "time,guid,port"),
                arguments("PAR1....", "Parquet", "--format csv"),
                arguments("PK\3\4....", "spreadsheet", "a sheet as CSV"),
                arguments("{\"time\":1}\n", "JSON", "--format csv"),
                arguments(HEADER, "no readings", "Export a range"),
                arguments("guid,port,symbol_error\n", "row 1", "no column time"),
                arguments("time,guid,port,node\n", "row 1", "no column is a counter"),
                arguments("time,guid,port,peer_guid,rcv_err\n", "no column peer_port", "or neither"),
                arguments(
                        "time,guid,port,symbol_errors\n", "row 1, column symbol_errors", "Did you mean symbol_error?"),
                arguments("time,guid,port,rcv_err,PortRcvErrors\n", "column PortRcvErrors", "columns 4 and 5"),
                arguments("time,guid,port,rcv_err,elapsed_ms\n", "column elapsed_ms", "--values total"),
                arguments(
                        "time;guid;port;rcv_err\n1774101900;0x1;1;1.234\n", "row 2, column rcv_err", "thousands or a"),
                changed("200", "1.23E+15", "symbol_error", "rounded"),
                changed("200", "9007199254740992.0", "symbol_error", "floating point"),
                changed("200", "1.2345678901234568E+16", "symbol_error", "floating point"),
                changed("200", "200.5", "symbol_error", "--values total"),
                changed("200", "200.000,0", "10", "10 cells"),
                changed("200", "1.234", "symbol_error", "not a whole number"),
                changed("200", "-200", "symbol_error", "negative"),
                changed("200", "2oo", "symbol_error", "digits only"),
                changed("200", "\u001b[2J", "symbol_error", "\\x1b[2J"),
                changed("200", "18446744073709551616", "symbol_error", "64 bits"),
                changed("200", "99", "symbol_error", "falls to 99 from 100 (its row before is 2)"),
                changed("14:00:01", "13:59:59", "time", "Sort the rows"),
                changed("14:00:01", "14:00:00", "time", "already has a reading at 2026-03-01T14:00:00Z, in row 2"),
                changed("03-01", "02-30", "time", "not a time"),
                changed("2026", "9026", "time", "between 1970 and 2200"),
                changed("2026-03-01T14:00:01Z", "46082.58334", "time", "not a time"),
                changed("2026-03-01T14:00:01Z", "", "time", "not a time"),
                changed("2026-03-01T", "03/04/2026 ", "time", "--date-order"),
                changed("Z", "", "time", "--time-zone"),
                changed("0xa1", "7.84E+14", "guid", "not a GUID"),
                changed("0xa1", "0x0", "guid", "zero"),
                changed("0xa1,1", "0xa1,256", "port", "0 to 255"),
                changed("0xb2,1", "0xb2,", "peer_port", "not a port number"),
                changed("0xb2,1", ",1", "peer_guid", "not a GUID"),
                changed("leaf", "x".repeat(1025), "node", "limit of 1024"),
                changed("01Z,0xa1,1,leaf", "00Z,0xa1,2,spine", "node", "'spine' here, but 'leaf' in row 2"),
                changed("leaf", "\"leaf", "4", "never closes"),
                changed("leaf", "\"le\"af", "4", "write a quote twice"),
                changed(",0,", ",-200,", "offset_ms", "before its reading in row 2"),
                changed(",0,", ",9223372036854775807,", "offset_ms", "over a century"),
                changed("gap", "odd", "quality", "not a quality word"),
                changed("gap", "reset:nothing", "quality", "not a quality word"),
                changed("0,0,gap\n", "", "offset_ms", "cut short"),
                changed(",200,0,gap", "", "symbol_error", "Complete the row"),
                arguments(totals(i -> 1_234_567_890_123_450L + 1010L * i), "row 2, column rcv_err", "after 15 digits"));
    }

    @ParameterizedTest(name = "{1}: {2}")
    @MethodSource("files")
    void theMessageNamesThePlaceAndTheRemedy(String file, String place, String advice) {
        assertThatThrownBy(() -> Parsed.of(file)).isInstanceOf(Refusal.class).hasMessageContainingAll(place, advice);
    }

    @Test
    void longTotalsThatAreExactOrPlainlyRoundAreNotTakenForRounded() {
        assertThat(Parsed.of(totals(i -> 1_234_567_890_123_450L + 1012L * i)).readings)
                .hasSize(30);
        assertThat(Parsed.of(totals(i -> 1_000_000_000_000_000L + 1000L * i)).readings)
                .hasSize(30);
    }

    @Test
    void aTimeThatTheClocksSkippedIsRefused() {
        assertThatThrownBy(() -> new RowTimes(ZoneId.of("Europe/Paris"), null).parse("2026-03-29 02:30"))
                .hasMessageContaining("skipped");
    }

    @Test
    void anEndlessLineIsRefusedAtTheLimit() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }
        };
        assertThatThrownBy(() -> Parsed.of(endless, ImportSettings.NONE)).hasMessageContaining("limit of 64 KiB");
        assertThatThrownBy(() -> Parsed.of(START + ",".repeat(300_000))).hasMessageContainingAll("row 3", "64 KiB");
        assertThatThrownBy(() -> Parsed.of(START + "\"\"" + ",".repeat(300_000)))
                .hasMessageContainingAll("row 3", "64 KiB");
    }

    @Test
    void aMangledFileIsReadOrRefusedButNeverCrashes() {
        Random random = new Random(5);
        byte[] likely = ",\"\r\n 0.-E;:#x".getBytes(StandardCharsets.UTF_8);
        int refused = 0;
        for (int round = 0; round < 1500; round++) {
            byte[] file = (START + ROW_3).getBytes(StandardCharsets.UTF_8);
            for (int hits = 1 + random.nextInt(3); hits > 0; hits--) {
                file[random.nextInt(file.length)] =
                        random.nextInt(4) == 0 ? (byte) random.nextInt() : likely[random.nextInt(likely.length)];
            }
            try {
                Parsed.of(file);
            } catch (Refusal expected) {
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 1499);
    }

    private static Arguments changed(String from, String to, String column, String advice) {
        return arguments(START + ROW_3.replace(from, to), "row 3, column " + column + ":", advice);
    }

    private static String totals(IntToLongFunction total) {
        return IntStream.range(0, 30)
                .mapToObj(i -> (1774101900 + i) + ",0x1,1," + total.applyAsLong(i))
                .collect(Collectors.joining("\n", "time,guid,port,rcv_err\n", "\n"));
    }
}
