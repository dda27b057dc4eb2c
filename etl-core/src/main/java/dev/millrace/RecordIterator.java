package dev.millrace;

import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Records with their schema. Close it unless you read it to the end. Not thread-safe. */
public interface RecordIterator extends Iterator<Record>, AutoCloseable {
    /** Returns the schema of the records. */
    Schema schema();

    /** Releases what the iterator holds. Closing twice does no harm. */
    @Override
    void close();

    /** Returns the remaining records as a stream, which closes this iterator when it is closed. */
    default Stream<Record> stream() {
        return StreamSupport.stream(
                        Spliterators.spliteratorUnknownSize(this, Spliterator.ORDERED | Spliterator.NONNULL), false)
                .onClose(this::close);
    }

    /** Returns an iterator over a stream of records, which closes the stream when it is closed. */
    static RecordIterator of(Schema schema, Stream<Record> records) {
        Iterator<Record> iterator = records.iterator();
        return new RecordIterator() {
            @Override
            public Schema schema() {
                return schema;
            }

            @Override
            public boolean hasNext() {
                return iterator.hasNext();
            }

            @Override
            public Record next() {
                return iterator.next();
            }

            @Override
            public void close() {
                records.close();
            }
        };
    }
}
