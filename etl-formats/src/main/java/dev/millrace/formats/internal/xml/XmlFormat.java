package dev.millrace.formats.internal.xml;

import dev.millrace.EtlException;
import dev.millrace.Origin;
import dev.millrace.formats.internal.read.CellFile;
import dev.millrace.formats.internal.read.CellFormat;
import dev.millrace.formats.internal.read.CellReader;
import dev.millrace.formats.internal.read.CheckedText;
import dev.millrace.formats.internal.read.Input;
import dev.millrace.formats.internal.read.ReadOptions;
import dev.millrace.internal.text.Messages;
import dev.millrace.internal.typing.Cells;
import dev.millrace.spi.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** XML whose rows are an element that repeats. */
public final class XmlFormat implements CellFormat {
    public static final XmlFormat DEFAULT = new XmlFormat(null);

    /** Enough to see what repeats. The rest of the file is held to that as it is read. */
    private static final int SAMPLE_ELEMENTS = 20_000;

    private static final int DECLARATION_BYTES = 200;

    /** A declaration that reads as ASCII and says UTF-16 is wrong, as .NET's often are. */
    private static final Pattern DECLARED =
            Pattern.compile("<\\?xml\\s[^>]*?encoding\\s*=\\s*[\"'](?!(?i:utf-16))([A-Za-z][\\w.-]*)");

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
        return List.of("xml");
    }

    @Override
    public CellFile inspect(Input input, ReadOptions given) throws IOException {
        byte[] start;
        try (InputStream in = input.open()) {
            start = in.readNBytes(DECLARATION_BYTES);
        }
        if (start.length == 0) {
            return new EmptyFile();
        }
        ReadOptions options = withDeclaredCharset(new String(start, StandardCharsets.ISO_8859_1), input.name(), given);
        try (CheckedText text = new CheckedText(input, options)) {
            RowPath path = rowsAt;
            if (path == null) {
                Outline outline = new Outline(input.name(), options.limits());
                outline.read(XmlFile.cursor(text, input, options), SAMPLE_ELEMENTS);
                path = new RowSearch(input.name(), outline.root()).find();
            }
            return new XmlFile(path, rowsAt != null, text.charset().name(), options);
        }
    }

    /** A file of no bytes is not XML, but it has no rows, as in any other format. */
    private record EmptyFile() implements CellFile, CellReader {
        @Override
        public CellReader open(Input input) {
            return this;
        }

        @Override
        public Map<String, String> reading() {
            return Map.of();
        }

        @Override
        public Workers.@Nullable Task<List<Cells>> next() {
            return null;
        }

        @Override
        public void close() {}
    }

    /** Decoding is left to the shared reader, which is strict and knows the line of a wrong byte. */
    private static ReadOptions withDeclaredCharset(String start, String file, ReadOptions options) {
        Matcher declared = DECLARED.matcher(start);
        if (options.charset().isPresent() || !declared.lookingAt()) {
            return options;
        } else if (!Charset.isSupported(declared.group(1))) {
            throw new EtlException(new Origin(file, 1) + ": the encoding " + Messages.quote(declared.group(1))
                    + " is unknown. Name the right one with charset(...).");
        }
        return options.withCharset(Charset.forName(declared.group(1)));
    }
}
