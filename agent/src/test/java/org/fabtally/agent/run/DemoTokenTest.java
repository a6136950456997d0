package org.fabtally.agent.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.fabtally.agent.settings.Setting;
import org.junit.jupiter.api.Test;

class DemoTokenTest {
    @Test
    void theTokenCanBeReadButHasNoFileThatAKillCouldLeave() throws IOException {
        Map<Setting, String> flags = new HashMap<>();
        try (DemoToken token = DemoToken.addTo(flags)) {
            Path file = Path.of(flags.get(Setting.TOKEN_FILE));

            assertThat(token.fragment())
                    .isEqualTo("#token=" + Files.readString(file).strip());
            assertThat(Files.getAttribute(file, "unix:nlink")).isEqualTo(0);
        }
    }
}
