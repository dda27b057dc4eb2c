package dev.millrace.formats;

import dev.millrace.formats.internal.files.FileSet;
import dev.millrace.formats.internal.json.JsonFormat;

/**
 * JSON files. With no options, each file's content shows whether it is an array, JSON Lines, objects one after another,
 * or an array wrapped in an object.
 */
public final class JsonSource extends FileSource<JsonSource> {
    JsonSource(FileSet files) {
        super(files);
    }

    /**
     * Names the keys that lead to the rows, as in {@code /data/items}. Arrays on the way are passed through.
     * {@code /} makes each top-level object a row.
     */
    public JsonSource rowsAt(String path) {
        return with(files().withFormat(JsonFormat.at(path)));
    }

    @Override
    @SuppressWarnings("exports") // The class is final, so no caller outside sees this.
    protected JsonSource with(FileSet changed) {
        return new JsonSource(changed);
    }
}
