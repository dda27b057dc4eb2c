package dev.millrace.parquet.internal;

import dev.millrace.spi.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes batches as row groups that are small enough for a small heap. */
final class RowGroupWriter {
    private static final long GROUP_BYTES = 24 << 20;
    private static final int DICTIONARY_BYTES = 256 << 10;
    private static final int STATISTICS_BYTES = 64;

    private final ParquetProperties properties = ParquetProperties.builder()
            .withDictionaryPageSize(DICTIONARY_BYTES)
            .withStatisticsTruncateLength(STATISTICS_BYTES)
            .build();
    private final List<FieldWriter> fields;
    private final MessageType schema;
    private final ParquetFileWriter file;
    private @Nullable Group group;

    RowGroupWriter(List<FieldWriter> fields, OutputStream out) throws IOException {
        this.fields = fields;
        schema = new MessageType(
                "row", fields.stream().map(FieldWriter::field).toArray(org.apache.parquet.schema.Type[]::new));
        file = new ParquetFileWriter(
                new StreamFile(out), schema, ParquetFileWriter.Mode.CREATE, GROUP_BYTES, 0, null, properties);
        file.start();
    }

    void write(Batch batch) throws IOException {
        Group open = group == null ? new Group() : group;
        group = open;
        for (int row = 0; row < batch.size(); row++) {
            for (int column = 0; column < open.writers.length; column++) {
                fields.get(column).write(batch.column(column), row, open.writers[column]);
            }
            open.columns.endRecord();
            open.rows++;
            open.bytes += batch.rowBytes(row);
        }
        if (open.bytes >= GROUP_BYTES) {
            endGroup();
        }
    }

    void finish() throws IOException {
        endGroup();
        file.end(Map.of());
    }

    private void endGroup() throws IOException {
        Group ended = group;
        group = null;
        if (ended != null && ended.rows > 0) {
            file.startBlock(ended.rows);
            ended.columns.flush();
            ended.pages.flushToFileWriter(file);
            file.endBlock();
        }
    }

    private final class Group {
        final ColumnChunkPageWriteStore pages = new ColumnChunkPageWriteStore(
                Codecs.snappy(), schema, new HeapByteBufferAllocator(), STATISTICS_BYTES, true);
        final ColumnWriteStore columns = properties.newColumnWriteStore(schema, pages);
        final ColumnWriter[] writers =
                schema.getColumns().stream().map(columns::getColumnWriter).toArray(ColumnWriter[]::new);
        long rows;
        long bytes;
    }

    private record StreamFile(OutputStream out) implements OutputFile {
        @Override
        public PositionOutputStream create(long blockSizeHint) {
            return new PositionOutputStream() {
                private long position;

                @Override
                public long getPos() {
                    return position;
                }

                @Override
                public void write(int value) throws IOException {
                    out.write(value);
                    position++;
                }

                @Override
                public void write(byte[] bytes, int start, int length) throws IOException {
                    out.write(bytes, start, length);
                    position += length;
                }
            };
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSizeHint) {
            return create(blockSizeHint);
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
