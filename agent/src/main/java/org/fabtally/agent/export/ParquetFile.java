package org.fabtally.agent.export;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/** Has Parquet's library compress the columns' pages, and lay them out in row groups with a footer. */
final class ParquetFile {
    /** One row group is held in memory, compressed, so this bounds what an export costs the agent. */
    private static final long ROW_GROUP_BYTES = 16L << 20;

    private static final int ROW_GROUP_ROWS = 64 * ParquetColumn.PAGE_ROWS;

    private final List<ParquetColumn> columns;
    private final MessageType schema;
    private final ParquetFileWriter file;
    private final JavaZstd zstd = new JavaZstd();
    private ColumnChunkPageWriteStore group;
    private int rowsInGroup;

    ParquetFile(List<ParquetColumn> columns, OutputStream out) throws IOException {
        this.columns = columns;
        List<Type> fields = new ArrayList<>();
        columns.forEach(column -> fields.add(column.type()));
        schema = new MessageType("reading", fields);
        file = new ParquetFileWriter(
                new StreamedFile(out),
                schema,
                ParquetFileWriter.Mode.CREATE,
                ROW_GROUP_BYTES,
                0,
                null,
                ParquetProperties.builder().build());
        file.start();
        group = newGroup();
    }

    /** Call once each column has had its value. */
    void endRow() throws IOException {
        if (++rowsInGroup % ParquetColumn.PAGE_ROWS == 0) {
            long bytesHeld = endPages();
            if (bytesHeld >= ROW_GROUP_BYTES || rowsInGroup == ROW_GROUP_ROWS) {
                endGroup();
            }
        }
    }

    void finish() throws IOException {
        if (rowsInGroup % ParquetColumn.PAGE_ROWS != 0) {
            endPages();
        }
        if (rowsInGroup > 0) {
            endGroup();
        }
        file.end(Map.of());
    }

    private long endPages() throws IOException {
        long bytesHeld = 0;
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).endPage(pagesOf(i));
            bytesHeld += pagesOf(i).getMemSize();
        }
        return bytesHeld;
    }

    private void endGroup() throws IOException {
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).endRowGroup(pagesOf(i));
        }
        file.startBlock(rowsInGroup);
        group.flushToFileWriter(file);
        file.endBlock();
        group.close();
        group = newGroup();
        rowsInGroup = 0;
    }

    private PageWriter pagesOf(int column) {
        return group.getPageWriter(schema.getColumns().get(column));
    }

    private ColumnChunkPageWriteStore newGroup() {
        return new ColumnChunkPageWriteStore(
                zstd,
                schema,
                HeapByteBufferAllocator.getInstance(),
                ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
                true);
    }
}
