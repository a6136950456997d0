package org.fabtally.storage.codec;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.fabtally.model.Counter;
import org.junit.jupiter.api.Test;

class ColumnsTest {
    @Test
    void aWindowFromBeforeACounterWasAddedIsReadAndOneFromAfterIsRefused() {
        assertThatCode(() -> Columns.checkList(listOf(Counter.COUNT - 1))).doesNotThrowAnyException();
        assertThatThrownBy(() -> Columns.checkList(listOf(Counter.COUNT + 1))).hasMessageContaining("newer fabtally");
    }

    private static BitReader listOf(int count) {
        BitWriter out = new BitWriter();
        out.varint(count);
        for (int column = 0; column < count; column++) {
            boolean known = column < Counter.COUNT;
            out.varint(known ? Columns.ORDER[column].id() : column);
            out.varint(0);
            out.varint(known && Columns.ORDER[column].isGauge() ? 1 : 0);
        }
        return new BitReader(out.toBytes());
    }
}
