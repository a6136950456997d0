package org.fabtally.agent.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalZoneTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Europe/Paris               | Europe/Paris
            :posix/Europe/Paris        | Europe/Paris
            UTC0                       | Z
            JST-9                      | +09:00
            GMT+01:00                  | -01:00
            GMT+1                      | -01:00
            <+0530>-5:30               | +05:30
            CET-1CEST,M3.5.0,M10.5.0/3 |
            Europe/Pariss              |
            UTC+99                     |
            :/nonexistent              |
            """)
    void aZoneIsReadAsDateReadsItOrNotAtAll(String variable, ZoneId zone) {
        assertThat(LocalZone.named(variable)).isEqualTo(Optional.ofNullable(zone));
    }

    @Test
    void anOldShortNameIsAZoneToo() {
        assertThat(LocalZone.named("EST").orElseThrow().getRules().getOffset(Instant.EPOCH))
                .isEqualTo(ZoneOffset.ofHours(-5));
    }

    @Test
    void aLinkIsFollowedToItsZone(@TempDir Path folder) throws IOException {
        Path file = Files.createFile(
                Files.createDirectories(folder.resolve("zoneinfo/Europe")).resolve("Paris"));
        Path link = Files.createSymbolicLink(folder.resolve("localtime"), file);
        assertThat(LocalZone.named(":" + link)).contains(ZoneId.of("Europe/Paris"));
    }
}
