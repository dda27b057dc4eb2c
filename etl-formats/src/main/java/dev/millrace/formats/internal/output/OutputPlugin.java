package dev.millrace.formats.internal.output;

/** A format that another module adds, found by {@link java.util.ServiceLoader}. */
public interface OutputPlugin extends OutputFormat {
    /** Returns the extension of its files, in lower case and without the dot. */
    String extension();
}
