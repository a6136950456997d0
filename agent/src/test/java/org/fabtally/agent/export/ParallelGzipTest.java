package org.fabtally.agent.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelGzipTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 1 << 20, (10 << 20) + 17})
    void chunksJoinIntoOneStream(int size) throws IOException {
        Random random = new Random(size);
        byte[] plain = new byte[size];
        random.nextBytes(plain);
        Arrays.fill(plain, size / 4, size, (byte) '0');
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (ParallelGzip gzip = new ParallelGzip(packed)) {
            for (int at = 0, part; at < size; at += part) {
                part = Math.min(size - at, random.nextInt(3 << 20));
                gzip.write(plain, at, part);
            }
            gzip.finish();
        }
        assertThat(packed.size()).isLessThan(size / 3 + 40);
        try (GZIPInputStream in = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
            assertThat(Arrays.mismatch(in.readAllBytes(), plain)).isEqualTo(-1);
        }
    }
}
