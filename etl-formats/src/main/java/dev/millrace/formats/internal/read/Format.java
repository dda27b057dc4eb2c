package dev.millrace.formats.internal.read;

import java.io.Serializable;
import java.util.List;

/**
 * A file format with its own options. Immutable. Those of other modules are found by {@link java.util.ServiceLoader},
 * under this interface.
 */
public sealed interface Format extends Serializable permits CellFormat, TypedFormat {
    /** Returns the name for reports, such as {@code csv}. */
    String name();

    /** Returns the file extensions, in lower case and without the dot. */
    List<String> extensions();
}
