package org.fabtally.agent.output;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitsTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0 B",
        "0.001234, 0.00123 B",
        "999, 999 B",
        "999.4, 999 B",
        "999.5, 1 kB",
        "1000, 1 kB",
        "12345, 12.3 kB",
        "100000, 100 kB",
        "999500, 1 MB",
        "-1250000000, -1.25 GB",
        "18446744073709551615, 18.4 EB",
        "1e22, 10000 EB"
    })
    void aValueIsRoundedBeforeItGetsItsPrefix(double value, String shown) {
        assertThat(Units.scaled(value, "B")).isEqualTo(shown);
    }
}
