package org.fabtally.storage.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BitReaderTest {
    @Test
    void aRecordThatIsCutShortAnywhereIsDamageAndNeverAnotherValue() {
        BitWriter out = new BitWriter();
        out.text("leaf1");
        out.int64(-1);
        out.varint(1L << 40);
        byte[] whole = out.toBytes();
        assertThat(read(whole)).containsExactly("leaf1", -1L, 1L << 40);
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> read(cut)).isInstanceOf(DamageException.class);
        }
    }

    private static List<Object> read(byte[] record) {
        BitReader in = new BitReader(record);
        return List.of(in.text(), in.int64(), in.varint());
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, -12, 3, Integer.MAX_VALUE, (1L << 32) + 1})
    void aLengthThatDoesNotFitTheRecordIsDamage(long length) {
        BitWriter out = new BitWriter();
        out.varint(length);
        out.append(new byte[2], 0, 2);
        assertThatThrownBy(() -> new BitReader(out.toBytes()).blob()).isInstanceOf(DamageException.class);
    }

    /** It once led the reader of a virtual lane back to the start of the row, for ever. */
    @Test
    void aSectionOfNegativeLengthIsDamage() {
        BitWriter out = new BitWriter();
        out.varint(1);
        out.varint(-11);
        assertThatThrownBy(() -> new ChunkDecoder(out.toBytes(), 0, false, Wanted.TOTALS.ofVl(0), new Row()))
                .isInstanceOf(DamageException.class);
    }
}
