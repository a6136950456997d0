package org.fabtally.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rules that a row of the table must keep, since the decoders take them for granted. */
class CounterTest {
    private static final int ATTRIBUTE_BITS = 192 * Byte.SIZE;

    @Test
    void aCounterBeyondTheMasksOrOutOfItsRowIsRefused() {
        assertThat(Counter.checkedId("LAST", 63, 63)).isEqualTo(63);
        assertThatThrownBy(() -> Counter.checkedId("ONE_MORE", 64, 64)).hasMessageContainingAll("ONE_MORE", "holds 64");
        assertThatThrownBy(() -> Counter.checkedId("MOVED", 7, 8)).hasMessageContainingAll("MOVED", "row 8");
    }

    @ParameterizedTest
    @EnumSource
    void eachNameLeadsToItsCounterAndSomeFabricHasIt(Counter counter) {
        assertThat(List.of(counter.label(), counter.specificationName(), counter.openSmName()))
                .allSatisfy(name -> assertThat(Counter.named(name)).contains(counter));
        assertThat(FabricKind.values()).anyMatch(kind -> kind.columns().contains(counter));
    }

    @Test
    void infiniBandCountersLieApartAndWithinAWord() {
        BitSet narrow = new BitSet();
        BitSet selects = new BitSet();
        BitSet extended = new BitSet();
        for (Counter counter : FabricKind.INFINIBAND.columns()) {
            assertThat(counter.isGauge()).as("%s is a gauge", counter).isFalse();
            if (counter.narrowWidthBits() > 0) {
                claim(narrow, counter, counter.narrowOffsetBits(), counter.narrowWidthBits(), Integer.SIZE);
                claim(selects, counter, counter.narrowSelectBit(), 1, 1);
            }
            if (counter.extendedOffsetBits() >= 0) {
                claim(extended, counter, counter.extendedOffsetBits(), Long.SIZE, Long.SIZE);
            }
        }
        assertThat(Math.max(narrow.length(), extended.length())).isLessThanOrEqualTo(ATTRIBUTE_BITS);
        assertThat(selects.length()).isLessThanOrEqualTo(24);
    }

    @Test
    void omniPathCountersLieApartAndWithinTheirBlocks() {
        assertThat(bytesTaken(OmniPathPlace::inStatus)).isLessThanOrEqualTo(216);
        assertThat(bytesTaken(OmniPathPlace::inData)).isLessThanOrEqualTo(128);
        assertThat(bytesTaken(OmniPathPlace::inErrors)).isLessThanOrEqualTo(96);
        assertThat(bytesTaken(OmniPathPlace::inVl)).isLessThanOrEqualTo(112);
    }

    /** A switch's errors are read only when their sum has moved, and the rest every time. */
    @Test
    void omniPathErrorsAndOnlyTheyAreInTheErrorBlock() {
        BitSet selects = new BitSet();
        for (Counter counter : FabricKind.OMNI_PATH.counters()) {
            OmniPathPlace place = Objects.requireNonNull(counter.omniPathPlace());
            boolean isError = counter.unit() == Counter.Unit.ERRORS;
            assertThat(List.of(place.inStatus() >= 0, place.inErrors() >= 0, place.inData() >= 0))
                    .as("%s in PortStatus, the error block and the data block", counter)
                    .containsExactly(true, isError, !isError);
            assertThat(place.bytes()).isIn(1, 4, 8);
            claim(selects, counter, place.selectBit(), 1, 1);
        }
    }

    private static int bytesTaken(ToIntFunction<OmniPathPlace> offset) {
        BitSet taken = new BitSet();
        for (Counter counter : FabricKind.OMNI_PATH.counters()) {
            OmniPathPlace place = Objects.requireNonNull(counter.omniPathPlace());
            if (offset.applyAsInt(place) >= 0) {
                claim(taken, counter, offset.applyAsInt(place), place.bytes(), place.bytes());
            }
        }
        return taken.length();
    }

    private static void claim(BitSet taken, Counter counter, int at, int size, int word) {
        assertThat(at % word + size).as("the end of %s in its word", counter).isLessThanOrEqualTo(word);
        assertThat(taken.get(at, at + size).isEmpty())
                .as("%s has its place to itself", counter)
                .isTrue();
        taken.set(at, at + size);
    }
}
