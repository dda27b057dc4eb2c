package dev.millrace.formats.internal.input;

import dev.millrace.EtlException;
import dev.millrace.internal.text.Messages;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.zip.ZipException;

/** The bytes of one file, unpacked, which can be read any number of times. */
public interface Input {
    /** Returns the name for messages and origins, such as {@code cars.zip!march.csv}. */
    String name();

    /** Returns the number of bytes, or -1 if only reading would tell. */
    long size();

    /** Returns the line of the first byte, which is past 1 in a split of a file. */
    default long firstLine() {
        return 1;
    }

    /** Tells whether the file ends with these bytes, so that they may hold a footer. */
    default boolean endsFile() {
        return true;
    }

    /** Returns the input that this one is a split of, or else itself. */
    default Input whole() {
        return this;
    }

    /** Starts reading from the first byte. The stream is not buffered. */
    InputStream open() throws IOException;

    /** Tells whether an earlier pass has found all of it to be text in its charset. */
    default boolean isKnownText() {
        return false;
    }

    /** Returns a file that holds just these bytes, for a format that must seek. It may be a temporary copy. */
    default Path file() throws IOException {
        throw new IllegalStateException(name() + " is read only as a stream");
    }

    /** Creates an empty private file for the reader's own use, which the reader deletes. */
    default Path newTemporaryFile() throws IOException {
        return Files.createTempFile("millrace", null);
    }

    /** Returns the error for a failure to read the named file. */
    static EtlException unreadable(String name, IOException cause) {
        String message = Objects.requireNonNullElse(cause.getMessage(), "");
        // Commons IO reports a zip entry's wrong checksum by a plain IOException.
        boolean damaged = cause instanceof EOFException
                || cause instanceof ZipException
                || message.startsWith("Checksum verification");
        String reason;
        if (cause instanceof NoSuchFileException) {
            reason = "there is no such file or folder";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission to read it is denied";
        } else if (cause instanceof ZipException && message.contains("encrypted entry")) {
            reason = "it has a password. Unpack it first";
        } else if (cause instanceof ZipException && message.contains("compression method")) {
            reason = "it is packed by a method other than Deflate, such as Deflate64 or LZMA. Unpack it first";
        } else if (damaged) {
            reason =
                    "it is cut off or damaged" + (message.isEmpty() ? "" : " (" + message + ")") + ". Get a whole copy";
        } else {
            reason = cause.getClass() == IOException.class && !message.isEmpty() ? message : cause.toString();
        }
        return new EtlException(
                damaged ? EtlException.Kind.BAD_INPUT : EtlException.Kind.FAILED,
                Passwords.hide("Cannot read " + name + ": " + Messages.sentence(reason)),
                Passwords.cause(cause));
    }
}
