package dev.millrace.formats;

import dev.millrace.formats.internal.files.FileSet;

/** Files of any known format, each read as its extension says. */
public final class PathSource extends FileSource<PathSource> {
    PathSource(FileSet files) {
        super(files);
    }

    @Override
    @SuppressWarnings("exports") // The class is final, so no caller outside sees this.
    protected PathSource with(FileSet changed) {
        return new PathSource(changed);
    }
}
