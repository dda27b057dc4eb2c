package dev.millrace.formats.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The text of an input as UTF-8, without a byte order mark. A mark says what the charset is; otherwise the user does, and
 * otherwise it is UTF-8. Bytes that are not in that charset come out as bytes that are not UTF-8, so that
 * {@link TextChunk#checkEncoding()} can name their line.
 */
public final class Utf8Stream extends InputStream {
    private static final int BUFFER = 32 << 10;
    private static final byte NEVER_IN_UTF_8 = (byte) 0xFF;

    private final InputStream source;
    private final Charset charset;
    private final @Nullable CharsetDecoder decoder;
    private final ByteBuffer undecoded;
    private ByteBuffer ready = ByteBuffer.allocate(0);
    private boolean ended;

    private Utf8Stream(InputStream source, Charset charset) {
        this.source = source;
        this.charset = charset;
        this.decoder = charset.equals(UTF_8) ? null : charset.newDecoder();
        this.undecoded = ByteBuffer.allocate(decoder == null ? 0 : BUFFER);
    }

    public static Utf8Stream open(Input input, ReadOptions options) throws IOException {
        InputStream raw = input.open();
        try {
            BOMInputStream marked = BOMInputStream.builder()
                    .setInputStream(raw)
                    .setByteOrderMarks(
                            ByteOrderMark.UTF_8,
                            ByteOrderMark.UTF_16LE,
                            ByteOrderMark.UTF_16BE,
                            ByteOrderMark.UTF_32LE,
                            ByteOrderMark.UTF_32BE)
                    .get();
            return new Utf8Stream(
                    marked,
                    marked.hasBOM()
                            ? Charset.forName(marked.getBOMCharsetName())
                            : options.charset().orElse(UTF_8));
        } catch (IOException | RuntimeException e) {
            raw.close();
            throw e;
        }
    }

    /** Returns the charset of the input itself. */
    public Charset charset() {
        return charset;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (decoder == null) {
            return source.read(target, offset, length);
        }
        while (!ready.hasRemaining()) {
            if (ended) {
                return -1;
            }
            decodeMore(decoder);
        }
        int count = Math.min(length, ready.remaining());
        ready.get(target, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private void decodeMore(CharsetDecoder strict) throws IOException {
        int count = source.read(undecoded.array(), undecoded.position(), undecoded.remaining());
        undecoded.position(undecoded.position() + Math.max(0, count)).flip();
        CharBuffer text = CharBuffer.allocate((int) (undecoded.remaining() * strict.maxCharsPerByte()) + 2);
        CoderResult result = strict.decode(undecoded, text, count < 0);
        undecoded.compact();
        byte[] encoded = text.flip().toString().getBytes(UTF_8);
        if (result.isError()) {
            encoded = Arrays.copyOf(encoded, encoded.length + 1);
            encoded[encoded.length - 1] = NEVER_IN_UTF_8;
        }
        ended = count < 0 || result.isError();
        ready = ByteBuffer.wrap(encoded);
    }
}
