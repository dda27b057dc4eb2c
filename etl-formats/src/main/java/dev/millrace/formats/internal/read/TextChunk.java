package dev.millrace.formats.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Whole records of a text file, as UTF-8 that is not yet checked. Whoever gets a chunk owns its bytes. */
public final class TextChunk {
    /** The spare bytes after the text, so that a parser can read by words and set a sentinel. */
    public static final int SLACK = 16;

    private final String file;
    private final Charset charset;
    private final byte[] bytes;
    private final int length;
    private final long firstLine;
    private final int lineEnds;

    /** Wraps the first {@code length} bytes, which {@link #SLACK} more must follow. */
    public TextChunk(String file, Charset charset, byte[] bytes, int length, long firstLine) {
        this.file = file;
        this.charset = charset;
        this.bytes = bytes;
        this.length = length;
        this.firstLine = firstLine;
        this.lineEnds = Bytes.countLines(bytes, 0, length);
    }

    public String file() {
        return file;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public long firstLine() {
        return firstLine;
    }

    public int lineEnds() {
        return lineEnds;
    }

    /** Refuses bytes that are not text in the file's charset. */
    public void checkEncoding() {
        int ascii = Bytes.asciiEnd(bytes, 0, length);
        ByteBuffer rest = ByteBuffer.wrap(bytes, ascii, length - ascii);
        CharBuffer scratch = CharBuffer.allocate(Math.min(rest.remaining(), 4096) + 2);
        CharsetDecoder strict = UTF_8.newDecoder();
        CoderResult result = CoderResult.OVERFLOW;
        while (result.isOverflow()) {
            rest.position(Bytes.asciiEnd(bytes, rest.position(), length));
            result = strict.decode(rest, scratch.clear(), true);
        }
        if (result.isError()) {
            throw notText(new Origin(file, firstLine + Bytes.countLines(bytes, 0, rest.position())), charset);
        }
    }

    /** Returns the error for bytes that are not text in a charset. */
    public static EtlException notText(Origin place, Charset charset) {
        return new EtlException(
                place + ": these bytes are not " + charset.name() + " text. Save the file as UTF-8, or name"
                        + " its encoding with charset(...), such as charset(Charset.forName(\"windows-1252\")).");
    }
}
