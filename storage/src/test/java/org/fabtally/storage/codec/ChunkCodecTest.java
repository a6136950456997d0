package org.fabtally.storage.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.fabtally.model.Counter;
import org.fabtally.model.Quality;
import org.fabtally.model.SweepBlock;
import org.junit.jupiter.api.Test;

class ChunkCodecTest {
    private static final int PORTS = GroupState.PORTS;
    private static final int ROWS = 120;
    private static final long START_MS = 1_800_000_000_000L;

    private static long timeOf(int row) {
        return START_MS + (row + 1) * 1000L;
    }

    private static byte[] encode(List<SweepBlock> blocks) {
        Row row = new Row();
        BitWriter out = new BitWriter();
        ChunkEncoder encoder = new ChunkEncoder(new GroupState());
        encoder.writeBase(START_MS, row, out);
        for (int i = 0; i < blocks.size(); i++) {
            row.take(blocks.get(i), i == 0 ? SweepBlock.EMPTY : blocks.get(i - 1), 0, encoder.state());
            encoder.writeRow(timeOf(i), row, false, out);
        }
        return out.toBytes();
    }

    private static List<SweepBlock> blocks(int rows, BiFunction<SweepBlock, Integer, SweepBlock> next) {
        List<SweepBlock> blocks = new ArrayList<>();
        for (int i = 0; i < rows; i++) {
            blocks.add(next.apply(i == 0 ? SweepBlock.EMPTY : blocks.get(i - 1), i));
        }
        return blocks;
    }

    @Property(tries = 150, seed = "1")
    void numbersOfAnySizeThatFitNoPredictionComeBackExactly(@ForAll long seed) {
        Random random = new Random(seed);
        int shortest = random.nextInt(64);
        List<SweepBlock> blocks = blocks(8, (before, i) -> {
            SweepBlock.Builder block = before.next();
            for (int slot = 0; slot < PORTS; slot++) {
                if (random.nextInt(8) > 0) {
                    Quality flags =
                            new Quality(random.nextLong(), 0, 1L << random.nextInt(64), 0, random.nextBoolean());
                    long readAtMs = timeOf(i) + (random.nextLong() >> (24 + random.nextInt(40)));
                    block.read(slot, readAtMs, random.nextLong(), flags);
                    for (int id = 0; id < Counter.FIRST_SET_COUNT; id++) {
                        block.setTotal(
                                id,
                                slot,
                                before.total(id, slot) + (random.nextLong() >>> shortest >>> random.nextInt(20)));
                    }
                }
            }
            return block.build();
        });
        Row row = new Row();
        ChunkDecoder decoder = new ChunkDecoder(encode(blocks), START_MS, false, Wanted.TOTALS, row);
        for (int i = 0; i < blocks.size(); i++) {
            decoder.next(timeOf(i), row);
            GroupState expected = GroupState.of(blocks.get(i), 0, Counter.FIRST_SET_BITS, GroupState.ALL_CLEAN);
            assertThat(decoder.state().read()).isEqualTo(expected.read());
            assertThat(decoder.state().readAtMs).isEqualTo(expected.readAtMs);
            assertThat(decoder.state().supported).isEqualTo(expected.supported);
            for (int id = 0; id < Counter.FIRST_SET_COUNT; id++) {
                assertThat(decoder.state().totals(id)).isEqualTo(expected.totals(id));
            }
            int last = 63 - Long.numberOfLeadingZeros(expected.read());
            assertThat(decoder.state().qualities()[last])
                    .isEqualTo(blocks.get(i).quality(last));
        }
    }

    @Test
    void quietPortsWithASteadyFlagCostAByteARowForTheWholeGroup() {
        Quality saturated = new Quality(Counter.TRANSMIT_WAIT.bit(), 0, 0, 0, false);
        List<SweepBlock> blocks = blocks(ROWS, (before, i) -> {
            SweepBlock.Builder block = before.next();
            for (int slot = 0; slot < PORTS; slot++) {
                block.read(slot, timeOf(i) + slot, Counter.FIRST_SET_BITS, slot % 3 == 0 ? saturated : Quality.CLEAN);
                block.setTotal(Counter.TRANSMIT_WAIT.id(), slot, 0xFFFF_FFFFL);
            }
            return block.build();
        });
        assertThat(encode(blocks).length - encode(blocks.subList(0, 1)).length).isEqualTo(ROWS - 1);
    }

    @Test
    void whatFollowsFromOtherColumnsCostsLittle() {
        double sentOnly = bytesPerReading(false);
        assertThat(sentOnly).isBetween(2.9, 3.4);
        assertThat(bytesPerReading(true) - sentOnly).isLessThan(0.8);
    }

    /** Each port sends a gigabyte a second, give or take 22 bits of words. */
    private static double bytesPerReading(boolean withTheRest) {
        Random random = new Random(3);
        List<SweepBlock> blocks = blocks(ROWS, (before, i) -> {
            SweepBlock.Builder block = before.next();
            for (int slot = 0; slot < PORTS; slot++) {
                long bytes = before.total(0, slot) + 1_000_000_000 + 4L * random.nextInt(1 << 22);
                block.read(slot, timeOf(i), Counter.FIRST_SET_BITS, Quality.CLEAN);
                block.setTotal(Counter.TRANSMIT_DATA_BYTES.id(), slot, bytes);
                for (int way = 0; withTheRest && way < 2; way++) {
                    block.setTotal(Counter.TRANSMIT_DATA_BYTES.id() + way, slot ^ way, bytes);
                    block.setTotal(Counter.TRANSMIT_PACKETS.id() + way, slot ^ way, bytes / 4096);
                    block.setTotal(Counter.UNICAST_TRANSMIT_PACKETS.id() + way, slot ^ way, bytes / 4096);
                }
            }
            return block.build();
        });
        return (double) encode(blocks).length / ROWS / PORTS;
    }

    @Test
    void aChunkThatEndsEarlyIsDamage() {
        byte[] chunk = Arrays.copyOf(encode(List.of(SweepBlock.EMPTY)), 1);
        Row row = new Row();
        ChunkDecoder decoder = new ChunkDecoder(chunk, START_MS, false, Wanted.TOTALS, row);
        assertThatThrownBy(() -> decoder.next(timeOf(0), row)).isInstanceOf(DamageException.class);
    }

    @Test
    void aColumnListFromANewerReleaseIsRefused() {
        BitWriter out = new BitWriter();
        Columns.writeList(false, out);
        byte[] list = out.toBytes();
        Columns.checkList(new BitReader(list));
        list[2] = 1;
        assertThatThrownBy(() -> Columns.checkList(new BitReader(list))).hasMessageContaining("newer fabtally");
    }
}
