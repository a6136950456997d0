package org.fabtally.agent.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class CsvCellTest {
    @Test
    void ordinaryNamesAreLeftAlone() {
        assertThat(CsvCell.of("node-17 HCA-1")).isEqualTo("node-17 HCA-1");
        assertThat(CsvCell.of("'quoted'")).isEqualTo("'quoted'");
        assertThat(CsvCell.of("")).isEmpty();
    }

    @Test
    void separatorsAndQuotesAreQuoted() {
        assertThat(CsvCell.of("a,\"b\"")).isEqualTo("\"a,\"\"b\"\"\"");
        assertThat(CsvCell.of("MF0;leaf1:MQM8700/U1")).isEqualTo("\"MF0;leaf1:MQM8700/U1\"");
        assertThat(CsvCell.of("padded ")).isEqualTo("\"padded \"");
    }

    @Test
    void formulasStayTextWhicheverSeparatorTheSpreadsheetExpects() {
        assertThat(CsvCell.of("=1+1")).isEqualTo("'=1+1");
        assertThat(CsvCell.of(" @SUM(A1)")).isEqualTo("' @SUM(A1)");
        assertThat(CsvCell.of("x;=1+1")).isEqualTo("\"x;'=1+1\"");
    }

    @Test
    void anyTextComesBack() {
        Random random = new Random(1);
        String alphabet = "'' \"=+-@;,\t\r\nab";
        for (int round = 0; round < 20_000; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(7), 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
            String cell = CsvCell.of(text.toString());
            String unquoted =
                    cell.startsWith("\"") ? cell.substring(1, cell.length() - 1).replace("\"\"", "\"") : cell;
            assertThat(CsvCell.original(unquoted)).isEqualTo(text.toString());
        }
    }
}
