package dev.millrace.internal.table;

import dev.millrace.Type;
import dev.millrace.internal.value.PlainText;
import dev.millrace.spi.Vector;
import dev.millrace.spi.VectorBuilder;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The spellings of the values of a {@link ColumnStore}. A value that came with none is spelt as its plain text. */
final class SpellingStore {
    private final ColumnStore values;
    private final ColumnStore texts = new ColumnStore(Type.TEXT);
    private final BitSet written = new BitSet();
    /** Whether a value has been held against its plain text, which takes objects and so is done once. */
    private final BitSet checked = new BitSet();

    private final BitSet plain = new BitSet();

    SpellingStore(ColumnStore values) {
        this.values = values;
    }

    void grow(int size) {
        texts.grow(size);
    }

    void set(int index, @Nullable Vector spellings, int row) {
        written.set(index, spellings != null);
        if (spellings != null) {
            texts.set(index, spellings, row);
        }
    }

    /** Tells whether a key, which is never overwritten, is spelt as a row is. {@code heldAlike} says if the two have one plain text. */
    boolean matches(int index, Vector others, int row, boolean heldAlike) {
        Vector spellings = others.spelling();
        if (spellings != null) {
            return text(index).matches(index, spellings, row, false);
        } else if (!heldAlike) {
            return written.get(index) && texts.matches(index, plainText(others, row), 0, false);
        }
        if (!checked.get(index)) {
            plain.set(index, !written.get(index) || texts.matches(index, plainText(others, row), 0, false));
            checked.set(index);
        }
        return plain.get(index);
    }

    /** Returns the spellings of {@code taken}, which are the values from {@code first} on and {@code step} apart. */
    Vector take(Vector taken, int first, int step) {
        VectorBuilder spellings = new VectorBuilder(Type.TEXT, taken.size());
        for (int row = 0; row < taken.size(); row++) {
            if (written.get(first + row * step)) {
                texts.appendTo(spellings, first + row * step);
            } else {
                appendPlainText(spellings, taken, row);
            }
        }
        return spellings.build();
    }

    long bytes(int index) {
        return texts.bytes(index);
    }

    long retainedBytes() {
        return texts.retainedBytes() + (written.size() + checked.size() + (long) plain.size()) / Byte.SIZE;
    }

    /** Returns the store of texts, with that of a value filled in. */
    private ColumnStore text(int index) {
        if (!written.get(index)) {
            set(index, plainText(values.takeUnspelt(index, 1, 1), 0), 0);
        }
        return texts;
    }

    private static Vector plainText(Vector values, int row) {
        VectorBuilder text = new VectorBuilder(Type.TEXT, 1);
        appendPlainText(text, values, row);
        return text.build();
    }

    private static void appendPlainText(VectorBuilder target, Vector values, int row) {
        Object value = values.get(row);
        target.append(value == null ? null : PlainText.of(value));
    }
}
