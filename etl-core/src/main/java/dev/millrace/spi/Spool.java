package dev.millrace.spi;

/** Batches in a private temporary file: written once, then read any number of times. Not thread-safe for writing. */
public interface Spool extends AutoCloseable {
    /** Adds a batch with its origins and spellings; absent columns stay absent. It keeps no buffer between calls. */
    void write(Batch batch);

    /** Returns the rows written. */
    long rows();

    /** Returns the bytes written. */
    long bytes();

    /** Reads the batches from the start, as they were written. Several streams may be open, on any threads. */
    BatchStream read();

    /** Deletes the file. */
    @Override
    void close();
}
