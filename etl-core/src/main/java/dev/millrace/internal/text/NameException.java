package dev.millrace.internal.text;

import dev.millrace.EtlException;

/** A name that finds no column, or several, or that two columns share. The run says which step used it. */
public final class NameException extends EtlException {
    NameException(String message) {
        super(message);
    }
}
