package dev.millrace.formats.internal.output;

import dev.millrace.spi.Batch;
import dev.millrace.spi.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Writes a text format row by row, through one buffer of UTF-8. */
abstract class TextEncoder implements OutputFormat.Encoder {
    private static final int FLUSH_BYTES = 1 << 16;

    final TextBuffer text = new TextBuffer();
    private final OutputStream out;

    TextEncoder(OutputStream out) {
        this.out = out;
    }

    abstract void appendRow(Vector[] columns, int row);

    void appendEnd() {}

    @Override
    public int write(Batch batch) throws IOException {
        Vector[] columns = new Vector[batch.width()];
        Arrays.setAll(columns, batch::column);
        for (int row = 0; row < batch.size(); row++) {
            appendRow(columns, row);
            if (text.size() >= FLUSH_BYTES) {
                text.drainTo(out);
            }
        }
        return batch.size();
    }

    @Override
    public void finish() throws IOException {
        appendEnd();
        text.drainTo(out);
    }
}
