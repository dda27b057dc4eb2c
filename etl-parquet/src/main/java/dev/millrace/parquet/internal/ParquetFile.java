package dev.millrace.parquet.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.Schema;
import dev.millrace.spi.Batch;
import dev.millrace.spi.BatchStream;
import dev.millrace.spi.Origins;
import dev.millrace.spi.Vector;
import dev.millrace.spi.Workers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** One open Parquet file. It holds a page of each demanded column at a time. */
final class ParquetFile {

    private static final String ENCRYPTED_MAGIC = "PARE";
    private static final int TAIL_BYTES = 8;
    private static final int PART_BYTES = 4 << 20;
    private static final long MAX_HELD_BYTES = Runtime.getRuntime().maxMemory() / 2;

    private final FileChannel file;
    private final String name;
    private final ParquetMetadata footer;
    private final List<MessageType> fields;
    private final Schema schema;

    ParquetFile(FileChannel file, String name) {
        this.file = file;
        this.name = name;
        try {
            footer = readFooter(file);
            fields = footer.getFileMetaData().getSchema().getFields().stream()
                    .map(field -> new MessageType("row", field))
                    .toList();
            schema = Schema.of(fields.stream().map(FieldReader::column).toList());
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            throw failure(name, e);
        }
    }

    Schema schema() {
        return schema;
    }

    long rows() {
        return footer.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum();
    }

    /** Workers decode the start of the next row groups, and the next part of the one that is being handed out. */
    BatchStream read(IntPredicate demanded, Workers workers) {
        int[] columns = IntStream.range(0, fields.size()).filter(demanded).toArray();
        Iterator<BlockMetaData> groups = footer.getBlocks().iterator();
        Iterator<Part> starts = workers.inOrder(new Iterator<GroupReader>() {
            private long line = 1;

            @Override
            public boolean hasNext() {
                return groups.hasNext();
            }

            @Override
            public GroupReader next() {
                BlockMetaData group = groups.next();
                line += group.getRowCount();
                return new GroupReader(group, columns, line - group.getRowCount());
            }
        });
        Workers.TaskQueue<Part> rest = workers.newQueue();
        Deque<Batch> ready = new ArrayDeque<>();
        return () -> {
            while (ready.isEmpty() && (!rest.isEmpty() || starts.hasNext())) {
                Part part = rest.isEmpty() ? starts.next() : rest.remove();
                ready.addAll(part.batches());
                part.batches().clear();
                if (part.rest() != null) {
                    rest.add(part.rest());
                }
            }
            return ready.poll();
        };
    }

    static byte[] bytes(FileChannel file, long position, int length) throws IOException {
        if (position < 0 || length < 0 || position + length > file.size()) {
            throw new IOException("it is cut off or damaged");
        }
        ByteBuffer buffer = ByteBuffer.allocate(length);
        while (buffer.hasRemaining()) {
            if (file.read(buffer, position + buffer.position()) < 0) {
                throw new IOException("it was cut off while being read");
            }
        }
        return buffer.array();
    }

    /** A footer has no checksum, but says much twice. Parquet's decoders would make up the rows that a column lacks. */
    private static void checkChunks(FileMetaData footer, MessageType schema) throws IOException {
        for (RowGroup group : footer.getRow_groups()) {
            for (ColumnChunk chunk : group.getColumns()) {
                ColumnMetaData about = chunk.getMeta_data();
                ColumnDescriptor column =
                        schema.getColumnDescription(about.getPath_in_schema().toArray(String[]::new));
                long more = about.getNum_values() - group.getNum_rows();
                boolean hasNulls =
                        about.isSetStatistics() && about.getStatistics().getNull_count() > 0;
                if (more < 0 || (more > 0 && column.getMaxRepetitionLevel() == 0)) {
                    throw new IOException("it is damaged: its counts of rows disagree");
                } else if ((hasNulls && column.getMaxDefinitionLevel() == 0)
                        || new ParquetMetadataConverter().getPrimitive(about.getType())
                                != column.getPrimitiveType().getPrimitiveTypeName()) {
                    throw new IOException("it is damaged: its schema and its columns disagree");
                }
            }
        }
    }

    private static ParquetMetadata readFooter(FileChannel file) throws IOException {
        long end = file.size() - TAIL_BYTES;
        byte[] tail = bytes(file, end, TAIL_BYTES);
        String magic = new String(tail, Integer.BYTES, Footer.MAGIC.length(), UTF_8);
        if (!magic.equals(Footer.MAGIC)) {
            throw new IOException(
                    magic.equals(ENCRYPTED_MAGIC) ? "it is encrypted" : "it is cut off, or is not Parquet");
        }
        int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes(file, end - length, length)));
        if (footer.isSetEncryption_algorithm()) {
            throw new IOException("it is encrypted");
        }
        // Arrow gives a table of no columns a row group, on which the library fails.
        footer.getRow_groups().removeIf(group -> group.getColumns().isEmpty());
        ParquetMetadata parsed = new ParquetMetadataConverter().fromParquetMetadata(footer);
        checkChunks(footer, parsed.getFileMetaData().getSchema());
        return parsed;
    }

    /** Parquet's decoders trust the counts in a file, so damage can show as any exception, or as one absurd array. */
    static EtlException failure(String place, Throwable error) {
        if (Thread.currentThread().isInterrupted()) {
            return new EtlException(EtlException.Kind.INTERRUPTED, "The run was interrupted.", error);
        }
        Throwable cause = error;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        boolean explained = cause instanceof EtlException || cause.getClass() == IOException.class;
        String reason = explained
                ? String.valueOf(cause.getMessage())
                : "it is damaged, is too large for the heap, or uses a feature that is not supported";
        return new EtlException(
                EtlException.Kind.BAD_INPUT,
                place + ": the Parquet file cannot be read: " + (reason.endsWith(".") ? reason : reason + "."),
                error);
    }

    /** Some batches of a row group, and what reads on after them. */
    private record Part(List<Batch> batches, @Nullable GroupReader rest) {}

    /** Each run reads the next part of a row group. */
    private final class GroupReader implements Workers.Task<Part> {
        private final BlockMetaData group;
        private final int[] columns;
        private final List<FieldReader> readers = new ArrayList<>();
        private final long endLine;
        private long line;
        private long heldBytes;

        GroupReader(BlockMetaData group, int[] columns, long line) {
            this.group = group;
            this.columns = columns;
            this.line = line;
            this.endLine = line + group.getRowCount();
        }

        /** A page may be as large as its whole chunk. */
        @Override
        public long bytes() {
            return PART_BYTES + group.getTotalByteSize();
        }

        @Override
        public Part run() {
            try {
                if (readers.isEmpty() && line < endLine) {
                    open();
                }
                List<Batch> batches = new ArrayList<>();
                for (long bytes = 0;
                        line < endLine && bytes < PART_BYTES;
                        bytes += batches.get(batches.size() - 1).retainedBytes()) {
                    batches.add(readBatch());
                }
                return new Part(batches, line < endLine ? this : null);
            } catch (RuntimeException | OutOfMemoryError e) {
                throw failure(new Origin(name, line).toString(), e);
            }
        }

        /** The columns whose values vary in size go a row at a time, and say where the batch ends. */
        private Batch readBatch() {
            long first = line;
            List<FieldReader> varying =
                    readers.stream().filter(FieldReader::varies).toList();
            for (long bytes = 0;
                    line < Math.min(endLine, first + Batch.TARGET_ROWS) && bytes < Batch.TARGET_BYTES;
                    line++) {
                bytes += (long) Long.BYTES * columns.length;
                for (FieldReader reader : varying) {
                    bytes += reader.read();
                }
            }
            long end = line;
            @Nullable Vector[] vectors = new Vector[fields.size()];
            for (int index = 0; index < columns.length; index++) {
                FieldReader reader = readers.get(index);
                for (line = reader.varies() ? end : first; line < end; line++) {
                    reader.read();
                }
                vectors[columns[index]] = reader.take();
            }
            return new Batch((int) (end - first), vectors, Origins.consecutive(name, first));
        }

        private void open() {
            Map<ColumnPath, ColumnChunkMetaData> chunks = new HashMap<>();
            group.getColumns().forEach(chunk -> chunks.put(chunk.getPath(), chunk));
            PageReadStore pages = new PageReadStore() {
                @Override
                public PageReader getPageReader(ColumnDescriptor column) {
                    return new ChunkPages(
                            file,
                            Objects.requireNonNull(chunks.get(ColumnPath.get(column.getPath()))),
                            GroupReader.this::hold);
                }

                @Override
                public long getRowCount() {
                    return group.getRowCount();
                }
            };
            for (int column : columns) {
                readers.add(new FieldReader(fields.get(column), pages, footer.getFileMetaData()));
            }
        }

        private void hold(long change) {
            heldBytes += change;
            if (heldBytes > MAX_HELD_BYTES) {
                throw new EtlException(
                        EtlException.Kind.BAD_INPUT,
                        "one page of each column takes more than half of the heap. Select fewer columns, or raise -Xmx");
            }
        }
    }
}
