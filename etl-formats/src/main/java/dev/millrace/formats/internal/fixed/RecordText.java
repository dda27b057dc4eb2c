package dev.millrace.formats.internal.fixed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.formats.internal.input.BlockStream;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.text.TextChunks;
import dev.millrace.internal.typing.Cells;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.charset.Charset;

/**
 * How the bytes of a file become the UTF-8 chunks in which positions are counted. Where they are counted in the bytes of
 * another charset, each byte is taken for one character of Latin-1, and each field is decoded by itself.
 *
 * @param charsetName that of the file
 * @param hasLineEnds whether records end at line ends
 */
record RecordText(String charsetName, boolean countsBytes, boolean hasLineEnds) implements Serializable {
    /** EBCDIC has two line ends, NL and LF. Its code pages disagree on which of them Java decodes as LF. */
    private static final byte EBCDIC_NL = 0x15;

    private static final byte EBCDIC_LF = 0x25;
    private static final byte EBCDIC_SPACE = 0x40;

    Charset charset() {
        return Charset.forName(charsetName);
    }

    /** Tells whether a position is a byte of a chunk, and not a character. */
    boolean countsChunkBytes() {
        return countsBytes && charset().equals(UTF_8);
    }

    boolean decodesEachField() {
        return countsBytes && !charset().equals(UTF_8);
    }

    /** Returns the character that a blank is in a chunk. */
    byte blank() {
        return decodesEachField() && isEbcdic() ? EBCDIC_SPACE : (byte) ' ';
    }

    TextChunks open(Input input, ReadOptions options) throws IOException {
        byte lineFeed = decodesEachField() ? (byte) '\n' : decode(EBCDIC_NL).equals("\n") ? EBCDIC_NL : EBCDIC_LF;
        return new TextChunks(
                hasLineEnds && isEbcdic() ? new WithLineFeeds(input, lineFeed) : input,
                decodesEachField() ? options.withCharset(ISO_8859_1) : options);
    }

    /** Returns some bytes of a chunk as text for a message. */
    String shown(byte[] bytes, int start, int end) {
        String text = new String(bytes, start, Math.min(end - start, Cells.LONGEST_SHOWN), UTF_8);
        return decodesEachField() ? new String(text.getBytes(ISO_8859_1), charset()) : text;
    }

    private boolean isEbcdic() {
        return decode(EBCDIC_SPACE).equals(" ");
    }

    private String decode(byte single) {
        return new String(new byte[] {single}, charset());
    }

    /** An input of EBCDIC with one byte for both line ends. Neither occurs within a character of two bytes. */
    private record WithLineFeeds(Input text, byte lineFeed) implements Input {
        @Override
        public String name() {
            return text.name();
        }

        @Override
        public long size() {
            return text.size();
        }

        @Override
        public InputStream open() throws IOException {
            InputStream bytes = text.open();
            return new BlockStream() {
                @Override
                public int read(byte[] target, int offset, int length) throws IOException {
                    int count = bytes.read(target, offset, length);
                    for (int at = offset; at < offset + count; at++) {
                        target[at] = target[at] == EBCDIC_NL || target[at] == EBCDIC_LF ? lineFeed : target[at];
                    }
                    return count;
                }

                @Override
                public void close() throws IOException {
                    bytes.close();
                }
            };
        }
    }
}
