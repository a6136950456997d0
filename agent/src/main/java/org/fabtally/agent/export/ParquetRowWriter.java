package org.fabtally.agent.export;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.fabtally.model.Counter;
import org.fabtally.model.Guids;
import org.fabtally.model.PortKey;
import org.fabtally.model.history.Readings;
import org.jspecify.annotations.Nullable;

/** Parquet with the columns of the CSV form, typed. What is an empty cell there is a null here. */
final class ParquetRowWriter implements RowWriter<ParquetRowWriter.Label> {
    /** One row group is held in memory, so this bounds what an export costs the agent. */
    private static final long ROW_GROUP_BYTES = 16L << 20;

    private static final int PAGE_BYTES = 256 << 10;
    private static final int ROWS_BETWEEN_SIZE_CHECKS = 1000;

    record Label(
            Binary guid,
            int port,
            @Nullable Binary node,
            @Nullable Binary peerGuid,
            int peerPort) {}

    private record Row(Label label, Readings readings) {}

    private final Columns columns;
    private final ParquetWriter<Row> writer;
    private long timeMs;

    ParquetRowWriter(Columns columns, OutputStream out) throws IOException {
        this.columns = columns;
        Builder builder = new Builder(out)
                .withConf(new PlainParquetConfiguration())
                .withCodecFactory(new JavaZstd())
                .withCompressionCodec(CompressionCodecName.ZSTD)
                .withRowGroupSize(ROW_GROUP_BYTES)
                .withPageSize(PAGE_BYTES)
                .withMinRowCountForPageSizeCheck(ROWS_BETWEEN_SIZE_CHECKS)
                .withSizeStatisticsEnabled(false);
        writer = builder.build();
    }

    @Override
    public Label encode(PortLabel label) {
        PortKey peer = label.peer();
        return new Label(
                binary(Guids.format(label.key().guid())),
                label.key().number(),
                label.node().isEmpty() ? null : binary(label.node()),
                peer == null ? null : binary(Guids.format(peer.guid())),
                peer == null ? 0 : peer.number());
    }

    private static Binary binary(String text) {
        return Binary.fromConstantByteArray(TextBuffer.utf8(text));
    }

    @Override
    public void moveTo(long newTimeMs) {
        timeMs = newTimeMs;
    }

    @Override
    public void write(Label label, Readings row) throws IOException {
        writer.write(new Row(label, row));
    }

    @Override
    public void finish() throws IOException {
        writer.close();
    }

    private MessageType schema() {
        LogicalTypeAnnotation text = LogicalTypeAnnotation.stringType();
        Types.MessageTypeBuilder fields = Types.buildMessage();
        fields.required(PrimitiveTypeName.INT64)
                .as(LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MILLIS))
                .named(Columns.TIME);
        fields.required(PrimitiveTypeName.BINARY).as(text).named(Columns.GUID);
        fields.required(PrimitiveTypeName.INT32).named(Columns.PORT);
        fields.optional(PrimitiveTypeName.BINARY).as(text).named(Columns.NODE);
        fields.optional(PrimitiveTypeName.BINARY).as(text).named(Columns.PEER_GUID);
        fields.optional(PrimitiveTypeName.INT32).named(Columns.PEER_PORT);
        for (Counter counter : columns.counters()) {
            if (columns.areRates()) {
                fields.optional(PrimitiveTypeName.DOUBLE).named(counter.label());
            } else {
                fields.optional(PrimitiveTypeName.INT64)
                        .as(LogicalTypeAnnotation.intType(Long.SIZE, false))
                        .named(counter.label());
            }
        }
        fields.required(PrimitiveTypeName.INT64).named(Columns.OFFSET_MS);
        fields.optional(PrimitiveTypeName.BINARY).as(text).named(Columns.QUALITY);
        if (columns.hasElapsed()) {
            fields.optional(PrimitiveTypeName.INT64).named(Columns.ELAPSED_MS);
        }
        return fields.named("reading");
    }

    private final class Builder extends ParquetWriter.Builder<Row, Builder> {
        Builder(OutputStream out) {
            super(new StreamedFile(out));
        }

        @Override
        protected Builder self() {
            return this;
        }

        @Override
        @SuppressWarnings("deprecation") // Abstract, though deprecated.
        protected WriteSupport<Row> getWriteSupport(Configuration unused) {
            return new Fields();
        }

        @Override
        protected WriteSupport<Row> getWriteSupport(ParquetConfiguration unused) {
            return new Fields();
        }
    }

    /** Hands a row's fields to Parquet, in the order of the schema. */
    private final class Fields extends WriteSupport<Row> {
        private final List<String> names = columns.names();

        @SuppressWarnings("NullAway.Init") // Parquet calls prepareForWrite first.
        private RecordConsumer consumer;

        private int field;

        @Override
        @SuppressWarnings("deprecation") // Abstract, though deprecated.
        public WriteContext init(Configuration unused) {
            return new WriteContext(schema(), Map.of());
        }

        @Override
        public WriteContext init(ParquetConfiguration unused) {
            return new WriteContext(schema(), Map.of());
        }

        @Override
        public void prepareForWrite(RecordConsumer recordConsumer) {
            consumer = recordConsumer;
        }

        @Override
        public void write(Row row) {
            Label label = row.label();
            Readings readings = row.readings();
            consumer.startMessage();
            field = 0;
            addLong(timeMs);
            addText(label.guid());
            addInt(label.port());
            addText(label.node());
            addText(label.peerGuid());
            if (label.peerGuid() == null) {
                field++;
            } else {
                addInt(label.peerPort());
            }
            for (Counter counter : columns.counters()) {
                addCounter(readings, counter);
            }
            addLong(columns.offsetMs(readings));
            String quality = columns.quality(readings);
            addText(quality.isEmpty() ? null : binary(quality));
            if (columns.hasElapsed() && readings.elapsedMs() > 0) {
                addLong(readings.elapsedMs());
            }
            consumer.endMessage();
        }

        private void addCounter(Readings readings, Counter counter) {
            if (!columns.has(readings, counter)) {
                field++;
            } else if (columns.areRates()) {
                start().addDouble(columns.perSecond(readings, counter));
                end();
            } else {
                addLong(columns.count(readings, counter));
            }
        }

        private void addText(@Nullable Binary text) {
            if (text == null) {
                field++;
            } else {
                start().addBinary(text);
                end();
            }
        }

        private void addInt(int value) {
            start().addInteger(value);
            end();
        }

        private void addLong(long value) {
            start().addLong(value);
            end();
        }

        private RecordConsumer start() {
            consumer.startField(names.get(field), field);
            return consumer;
        }

        private void end() {
            consumer.endField(names.get(field), field);
            field++;
        }
    }
}
