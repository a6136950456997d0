package org.fabtally.agent.export;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;

/**
 * Gathers one column's values into pages: numbers as they are, text as indexes into a dictionary. Parquet's own writer,
 * which takes a value at a time through many layers, is several times slower than the store.
 */
final class ParquetColumn {
    static final int PAGE_ROWS = 16_384;

    private final PrimitiveType type;
    private final ByteBuffer values =
            ByteBuffer.allocate(PAGE_ROWS * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final boolean[] absent = new boolean[PAGE_ROWS];
    private final Map<String, Integer> dictionary = new LinkedHashMap<>();
    private int rows;

    ParquetColumn(PrimitiveType type) {
        this.type = type;
    }

    PrimitiveType type() {
        return type;
    }

    void addNull() {
        absent[rows++] = true;
    }

    void addInt(int value) {
        values.putInt(value);
        absent[rows++] = false;
    }

    void addLong(long value) {
        values.putLong(value);
        absent[rows++] = false;
    }

    void addDouble(double value) {
        addLong(Double.doubleToRawLongBits(value));
    }

    /** Empty text is null. */
    void addText(String text) {
        if (text.isEmpty()) {
            addNull();
            return;
        }
        Integer index = dictionary.get(text);
        if (index == null) {
            index = dictionary.size();
            dictionary.put(text, index);
        }
        addInt(index);
    }

    /** A page is the rows that have a value, unless all must, and then the values. */
    void endPage(PageWriter pages) throws IOException {
        boolean indexed = type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY && !dictionary.isEmpty();
        BytesInput page = BytesInput.concat(
                type.isRepetition(Type.Repetition.REQUIRED) ? BytesInput.empty() : presence(),
                indexed ? indexes() : BytesInput.from(values.array(), 0, values.position()));
        Encoding encoding = indexed ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
        pages.writePage(page, rows, rows, statistics(), Encoding.RLE, Encoding.RLE, encoding);
        values.clear();
        rows = 0;
    }

    void endRowGroup(PageWriter pages) throws IOException {
        if (!dictionary.isEmpty()) {
            List<BytesInput> entries = new ArrayList<>();
            for (String text : dictionary.keySet()) {
                byte[] bytes = TextBuffer.utf8(text);
                entries.add(BytesInput.fromInt(bytes.length));
                entries.add(BytesInput.from(bytes));
            }
            pages.writeDictionaryPage(
                    new DictionaryPage(BytesInput.concat(entries), dictionary.size(), Encoding.PLAIN));
            dictionary.clear();
        }
    }

    private BytesInput presence() throws IOException {
        try (RunLengthBitPackingHybridEncoder levels = encoder(1)) {
            for (int row = 0; row < rows; row++) {
                levels.writeInt(absent[row] ? 0 : 1);
            }
            BytesInput bytes = copyOf(levels);
            return BytesInput.concat(BytesInput.fromInt((int) bytes.size()), bytes);
        }
    }

    private BytesInput indexes() throws IOException {
        int bits = Math.max(1, BytesUtils.getWidthFromMaxInt(dictionary.size() - 1));
        try (RunLengthBitPackingHybridEncoder indexes = encoder(bits)) {
            for (int at = 0; at < values.position(); at += Integer.BYTES) {
                indexes.writeInt(values.getInt(at));
            }
            return BytesInput.concat(BytesInput.from(new byte[] {(byte) bits}), copyOf(indexes));
        }
    }

    /** Rows are in time order, so the least and greatest time let a reader skip pages. No other column would. */
    private Statistics<?> statistics() {
        if (!(type.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation)) {
            return Statistics.noopStats(type);
        }
        Statistics<?> bounds = Statistics.createStats(type);
        bounds.updateStats(values.getLong(0));
        bounds.updateStats(values.getLong(values.position() - Long.BYTES));
        return bounds;
    }

    private static RunLengthBitPackingHybridEncoder encoder(int bits) {
        return new RunLengthBitPackingHybridEncoder(bits, 1024, PAGE_ROWS, HeapByteBufferAllocator.getInstance());
    }

    private static BytesInput copyOf(RunLengthBitPackingHybridEncoder encoder) throws IOException {
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        encoder.toBytes().writeAllTo(copy);
        return BytesInput.from(copy.toByteArray());
    }
}
