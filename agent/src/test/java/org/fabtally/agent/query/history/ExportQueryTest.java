package org.fabtally.agent.query.history;

import static org.assertj.core.api.Assertions.assertThat;

import org.fabtally.agent.export.ExportFormat;
import org.junit.jupiter.api.Test;

class ExportQueryTest {
    @Test
    void onlyACsvThatASpreadsheetWouldCutShortIsRemarkedOn() {
        assertThat(ExportQuery.remarkOn(1_048_575, ExportFormat.CSV)).isEmpty();
        assertThat(ExportQuery.remarkOn(1_048_576, ExportFormat.PARQUET)).isEmpty();
        assertThat(ExportQuery.remarkOn(1_048_576, ExportFormat.CSV).orElseThrow())
                .contains("1,048,576 rows", "--step");
    }
}
