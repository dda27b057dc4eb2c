package dev.millrace.jdbc.internal.state;

import dev.millrace.spi.LoadedFiles;

/**
 * How a load keeps track of files.
 *
 * @param call what the user wrote to ask for it
 */
public record Tracking(String call, LoadedFiles.Changes changes, LoadedFiles.Copies copies, boolean addsColumns) {}
