package org.fabtally.peers.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class FuzzerTest {
    /** Trusts a length, but only behind 48 bits that blind mutation would never guess. */
    public static final class Planted implements FuzzTarget {
        @Override
        public void accept(byte[] input) {
            ByteBuffer in = ByteBuffer.wrap(input);
            if (input.length > 6 && in.get() == 'f' && in.get() == 'a' && in.getInt() == 0x5EED_FAB7) {
                assertThat(new byte[(in.get() & 0x7F) << 20].length).isNotNegative();
            }
        }

        @Override
        public List<byte[]> seeds() {
            return Input.seeds("nothing here");
        }

        @Override
        public int shortRuns() {
            return 5_000_000;
        }

        @Override
        public List<String> guides() {
            return List.of("org.fabtally.peers.fuzz");
        }
    }

    @Test
    void aShortRunFollowsCoverageToAPlantedFaultAndKeepsTheInput() {
        assertThatThrownBy(() -> Fuzzer.run(Planted.class))
                .hasMessageContaining("bytes of input allocated")
                .satisfies(failure -> {
                    String kept = failure.getMessage().replaceFirst("(?s)planted fails on (.*?)\\. Once.*", "$1");
                    assertThat(Files.readAllBytes(Path.of(kept))).startsWith('f', 'a', 0x5E, 0xED, 0xFA, 0xB7);
                });
    }
}
