package org.fabtally.agent.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TextBufferTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final TextBuffer text = new TextBuffer(out);
    private final Random random = new Random(2);

    @Test
    void wholeNumbersAgreeWithTheLibrary() throws IOException {
        LongStream edges =
                LongStream.iterate(1, power -> power * 10).limit(20).flatMap(p -> LongStream.of(p - 1, p, -p));
        LongStream any = random.longs(20_000).map(value -> value >>> random.nextInt(64));
        for (long value : LongStream.concat(edges, any).toArray()) {
            text.putUnsigned(value);
            text.put(' ');
            text.putSigned(value);
            assertThat(written()).isEqualTo(Long.toUnsignedString(value) + " " + value);
        }
    }

    @Test
    void ratesArePlainDecimals() throws IOException {
        for (double rate : new double[] {0, 576, 0.5, 1 / 3600.0, 24_999_999_999.6, 0.9999999999, 1e22}) {
            text.putRate(rate);
            text.put(' ');
        }
        assertThat(written()).isEqualTo("0 576 0.5 0.000277777778 25000000000 1 10000000000000000000000 ");
    }

    @Test
    void ratesKeepNineDigitsAtAnySize() throws IOException {
        for (int round = 0; round < 20_000; round++) {
            double rate = Math.pow(10, random.nextDouble(-10, 23));
            text.putRate(rate);
            assertThat(Double.parseDouble(written())).isCloseTo(rate, withinPercentage(1e-6));
        }
    }

    private String written() throws IOException {
        text.flush();
        String result = out.toString(StandardCharsets.UTF_8);
        out.reset();
        return result;
    }
}
