package dev.millrace.formats;

import dev.millrace.formats.internal.files.FileSet;
import dev.millrace.formats.internal.xml.XmlFormat;

/** XML files. With no options, the rows are the element that repeats. No external entity or DTD is ever read. */
public final class XmlSource extends FileSource<XmlSource> {
    XmlSource(FileSet files) {
        super(files);
    }

    /**
     * Names the element of each row, by its path from the root, as in {@code /root/row}, or at any depth, as in
     * {@code row}. Namespace prefixes are ignored, and {@code *} stands for any one name.
     */
    public XmlSource rowsAt(String path) {
        return with(files().withFormat(XmlFormat.at(path)));
    }

    @Override
    @SuppressWarnings("exports") // The class is final, so no caller outside sees this.
    protected XmlSource with(FileSet changed) {
        return new XmlSource(changed);
    }
}
