package dev.millrace;

import java.io.Serializable;

/** A new name for a column. */
@FunctionalInterface
public interface NameFunction extends Serializable {
    /** Returns the new name. */
    String apply(String name);
}
