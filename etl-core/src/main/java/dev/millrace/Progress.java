package dev.millrace;

import java.time.Duration;
import java.util.OptionalLong;

/**
 * How far a run has come.
 *
 * @param rowsRead the rows that the sources have given
 * @param rowsWritten the rows that the sink has taken
 * @param bytesRead the bytes of input behind the rows read
 * @param totalRows the rows that the sources will give, where known
 * @param totalBytes the bytes of all input, where known
 * @param elapsed the time since the run started
 */
public record Progress(
        long rowsRead,
        long rowsWritten,
        long bytesRead,
        OptionalLong totalRows,
        OptionalLong totalBytes,
        Duration elapsed) {}
