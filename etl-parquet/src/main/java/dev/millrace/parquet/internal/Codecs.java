package dev.millrace.parquet.internal;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Page compression in pure Java. Parquet's own codec classes need Hadoop's. */
final class Codecs {
    private Codecs() {}

    /** Expands the bytes from {@code start} on, which must give exactly {@code size}. */
    static byte[] decompress(CompressionCodecName codec, byte[] page, int start, int size) throws IOException {
        if (size == 0) {
            return new byte[0];
        }
        byte[] plain = switch (codec) {
            case UNCOMPRESSED -> start == 0 ? page : Arrays.copyOfRange(page, start, page.length);
            case SNAPPY -> expand(new SnappyDecompressor(), page, start, size);
            case ZSTD -> expand(new ZstdDecompressor(), page, start, size);
            case LZ4_RAW -> expand(new Lz4Decompressor(), page, start, size);
            case GZIP -> gunzip(page, start, size);
            case LZ4, LZO, BROTLI ->
                throw new IOException("it is compressed with " + codec
                        + ", which is not supported. Save it with Snappy, Zstandard, gzip or LZ4_RAW");
        };
        if (plain.length != size) {
            throw new IOException("a page is damaged: it has " + plain.length + " bytes instead of " + size);
        }
        return plain;
    }

    static BytesInputCompressor snappy() {
        SnappyCompressor snappy = new SnappyCompressor();
        return new BytesInputCompressor() {
            @Override
            public BytesInput compress(BytesInput page) throws IOException {
                ByteArrayOutputStream plain = new ByteArrayOutputStream(Math.toIntExact(page.size()));
                page.writeAllTo(plain);
                byte[] packed = new byte[snappy.maxCompressedLength(plain.size())];
                return BytesInput.from(
                        packed, 0, snappy.compress(plain.toByteArray(), 0, plain.size(), packed, 0, packed.length));
            }

            @Override
            public CompressionCodecName getCodecName() {
                return CompressionCodecName.SNAPPY;
            }

            @Override
            public void release() {}
        };
    }

    private static byte[] expand(Decompressor decompressor, byte[] page, int start, int size) {
        byte[] plain = new byte[size];
        int length = decompressor.decompress(page, start, page.length - start, plain, 0, size);
        return length == size ? plain : Arrays.copyOf(plain, length);
    }

    private static byte[] gunzip(byte[] page, int start, int size) throws IOException {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(page, start, page.length - start))) {
            return in.readNBytes(size + 1);
        }
    }
}
