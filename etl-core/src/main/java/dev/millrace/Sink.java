package dev.millrace;

/** Where rows go. Implement {@link #open} for a sink of your own. */
@FunctionalInterface
public interface Sink {
    /** Starts one load, with the final schema. */
    Writer open(Schema schema);

    /** One load. It ends with {@link #commit()} or, after any failure, with {@link #abort()}. */
    @FunctionalInterface
    interface Writer {
        /** Takes the next row. An exception ends the run. */
        void write(Record record);

        /** Makes the rows visible and releases everything. */
        default void commit() {}

        /** Undoes the load and releases everything. */
        default void abort() {}
    }
}
