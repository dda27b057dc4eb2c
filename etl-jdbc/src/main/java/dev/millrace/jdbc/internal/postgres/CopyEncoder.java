package dev.millrace.jdbc.internal.postgres;

import dev.millrace.spi.Batch;

/** One of COPY's formats. */
interface CopyEncoder {
    /** Returns the format's name in the statement. */
    String format();

    /** Adds what comes before the rows of one COPY. */
    default void start(CopyBuffer out) {}

    void encode(Batch batch, CopyBuffer out);

    /** Adds what comes after the rows of one COPY. */
    default void end(CopyBuffer out) {}
}
