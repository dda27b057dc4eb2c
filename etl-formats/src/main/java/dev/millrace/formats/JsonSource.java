package dev.millrace.formats;

import dev.millrace.formats.internal.json.JsonFormat;

/**
 * JSON files. With no options, each file's content shows whether it is an array, JSON Lines, objects one after another,
 * or a table inside an object.
 *
 * <p>A list may be part of one record, which is an error until the program chooses, if an identifier such as
 * {@code order_no} stands beside it or it holds no more than four fifths of the values. Under a usual name of rows, such
 * as {@code data}, that takes an {@code id}. In a {@code .jsonl} file each object is a row, whatever it holds.
 *
 * <p>A {@code null} is null, as a missing key is, while {@code "null"} and {@code ""} are text. Python's bare
 * {@code NaN} is null, and its {@code Infinity} is text. A key may have 50,000 characters, and a table that is keyed by
 * column may have 1,000 columns.
 */
public final class JsonSource extends FileSource<JsonSource> {
    JsonSource(Settings settings) {
        super(settings);
    }

    /**
     * Names the keys that lead to the rows, as in {@code /data/items}. Arrays on the way are passed through, unless a
     * number chooses one position, from 0. {@code *} stands for any key or position, and a key that it stands for is the
     * column {@code _key}. {@code /} makes each top-level object a row.
     *
     * <p>The path is a JSON Pointer, in which {@code ~2} stands for a key that is itself {@code *}.
     */
    public JsonSource rowsAt(String path) {
        return withFormat(JsonFormat.at(path));
    }

    @Override
    protected JsonSource with(Settings changed) {
        return new JsonSource(changed);
    }
}
