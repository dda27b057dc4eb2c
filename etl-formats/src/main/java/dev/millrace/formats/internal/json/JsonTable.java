package dev.millrace.formats.internal.json;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows of a JSON file are, and how they are written.
 *
 * @param path the steps that lead to the rows
 * @param byPosition whether a number in the path is a position in an array, and not a key of the objects in it
 * @param names the columns of rows that are arrays, if anything names them
 * @param headerInDoubt whether nothing shows that the names of a header are not a row
 * @param keysAt the path of a list that holds a key for each row, if there is one
 */
record JsonTable(
        List<String> path,
        boolean byPosition,
        Form form,
        List<String> names,
        boolean headerInDoubt,
        @Nullable List<String> keysAt)
        implements Serializable {
    static final JsonTable TOP_LEVEL = new JsonTable(List.of(), false, Form.OBJECTS);

    enum Form {
        OBJECTS,
        ARRAYS,
        /** Arrays, of which the first has the names. */
        ARRAYS_UNDER_HEADER,
        /** One array after another, each a row. */
        TOP_LEVEL_ARRAYS,
        TOP_LEVEL_ARRAYS_UNDER_HEADER,
        /** Each row is one value. */
        VALUES,
        /** An object whose members are the columns, each a list of all its cells. */
        COLUMNS,
        /** The same, where each column is an object that has the rows' keys. */
        KEYED_COLUMNS;

        boolean hasHeader() {
            return this == ARRAYS_UNDER_HEADER || this == TOP_LEVEL_ARRAYS_UNDER_HEADER;
        }

        boolean isTopLevel() {
            return this == TOP_LEVEL_ARRAYS || this == TOP_LEVEL_ARRAYS_UNDER_HEADER;
        }

        boolean isArrays() {
            return this == ARRAYS || this == ARRAYS_UNDER_HEADER || isTopLevel();
        }

        boolean isByColumn() {
            return this == COLUMNS || this == KEYED_COLUMNS;
        }
    }

    JsonTable(List<String> path, boolean byPosition, Form form) {
        this(path, byPosition, form, List.of(), false, null);
    }

    /** Returns these arrays with the first as a row too. A field list that names them is kept. */
    JsonTable withoutHeader(List<String> declared) {
        Form plain = form.isTopLevel() ? Form.TOP_LEVEL_ARRAYS : Form.ARRAYS;
        return form.hasHeader() || names.isEmpty()
                ? new JsonTable(path, byPosition, plain, declared, false, keysAt)
                : this;
    }

    /** Returns the name of the one column of {@link Form#VALUES}. */
    String valueColumn() {
        String last = path.isEmpty() ? Pointers.ANY : path.get(path.size() - 1);
        return last.equals(Pointers.ANY) || Pointers.isPosition(last) ? "value" : last;
    }

    /** Returns the name of a column of rows that are arrays. */
    String column(int position) {
        return position < names.size() ? names.get(position) : "column_" + (position + 1);
    }
}
