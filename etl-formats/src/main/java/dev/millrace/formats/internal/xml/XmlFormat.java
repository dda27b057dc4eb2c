package dev.millrace.formats.internal.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.Origin;
import dev.millrace.formats.FileTable;
import dev.millrace.formats.internal.document.Candidate;
import dev.millrace.formats.internal.input.Input;
import dev.millrace.formats.internal.input.ReadOptions;
import dev.millrace.formats.internal.read.CellFile;
import dev.millrace.formats.internal.read.CellFormat;
import dev.millrace.formats.internal.read.CellReader;
import dev.millrace.formats.internal.read.GridFile;
import dev.millrace.internal.text.Errors;
import dev.millrace.internal.text.Messages;
import java.io.IOException;
import java.io.InputStream;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.input.XmlStreamReader;
import org.jspecify.annotations.Nullable;

/** XML whose rows are an element that repeats. */
public final class XmlFormat implements CellFormat {
    public static final XmlFormat DEFAULT = new XmlFormat(null);

    private static final int HEAD_BYTES = 4096;

    private final @Nullable RowPath rowsAt;

    private XmlFormat(@Nullable RowPath rowsAt) {
        this.rowsAt = rowsAt;
    }

    public static XmlFormat at(String path) {
        return new XmlFormat(RowPath.parse(path));
    }

    @Override
    public String name() {
        return "xml";
    }

    @Override
    public List<String> extensions() {
        return List.of("xml", "gpx", "kml", "rss", "atom");
    }

    @Override
    public boolean listsTables() {
        return true;
    }

    @Override
    public List<GridFile> grids(Input input, ReadOptions options) throws IOException {
        return rowsAt == null && SpreadsheetMl.isMentionedIn(input)
                ? SpreadsheetMl.sheets(input, withCharset(input, options))
                : List.of();
    }

    @Override
    public CellFile inspect(Input input, ReadOptions options) throws IOException {
        String name = options.table().name();
        if (rowsAt != null && name != null) {
            throw Candidate.namedTwice();
        } else if (isEmpty(input)) {
            return new EmptyFile();
        }
        try (XmlInspector inspector = new XmlInspector(input, withCharset(input, options))) {
            Optional<CellFile> table = rowsAt != null
                    ? inspector.at(rowsAt, "rowsAt")
                    : name != null ? inspector.named(name) : inspector.only();
            return table.orElseGet(EmptyFile::new);
        }
    }

    @Override
    public List<FileTable> tables(Input input, ReadOptions options) throws IOException {
        if (isEmpty(input)) {
            return List.of();
        }
        try (XmlInspector inspector = new XmlInspector(input, withCharset(input, options))) {
            return inspector.tables();
        }
    }

    /** A file of no bytes is not XML, but it has no rows, as in any other format. */
    private static boolean isEmpty(Input input) throws IOException {
        try (InputStream in = input.open()) {
            return in.read() < 0;
        }
    }

    private static ReadOptions withCharset(Input input, ReadOptions given) throws IOException {
        return given.charset().isPresent() ? given : given.withCharset(declaredCharset(input));
    }

    private record EmptyFile() implements CellFile {
        @Override
        public CellReader open(Input input) {
            return CellReader.of(() -> {}, () -> null);
        }

        @Override
        public Map<String, String> reading() {
            return Map.of("rows", "none");
        }
    }

    /** Decoding is left to the shared reader, which is strict and knows the line of a wrong byte. */
    private static Charset declaredCharset(Input input) throws IOException {
        byte[] head;
        try (InputStream in = input.open()) {
            head = in.readNBytes(HEAD_BYTES);
        }
        try (XmlStreamReader text = XmlStreamReader.builder().setByteArray(head).get()) {
            // True UTF-16 has a byte order in its name. .NET declares it in files that it then saves as UTF-8.
            return text.getEncoding().equals("UTF-16") ? UTF_8 : Charset.forName(text.getEncoding());
        } catch (UnsupportedEncodingException e) {
            throw Errors.badInput(
                    new Origin(input.name(), 1) + ": the encoding " + Messages.quote(String.valueOf(e.getMessage()))
                            + " is unknown. Name the right one with charset(...).",
                    e);
        } catch (IOException noTagInHead) {
            // The parser tells a long comment from a damaged start.
            return UTF_8;
        }
    }
}
