package dev.millrace.formats.internal.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.formats.internal.input.Input;
import dev.millrace.internal.text.Errors;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the first bytes of a file show it to be. The first kind that matches counts. */
enum Content {
    GZIP("\\x1F\\x8B\\x08", "gzip data", "End its name in .gz, or unpack it first"),
    OPEN_DOCUMENT("PK\\x03\\x04.{26}mimetypeapplication/vnd.oasis", "an OpenDocument file", "Save it as .xlsx or CSV"),
    WORKBOOK(
            "PK\\x03\\x04.{26}(\\[Content_Types]|_rels/|xl/|docProps/)",
            "an Excel workbook or another Office file",
            "End the name of a workbook in .xlsx, or read it with ExcelSource.of(...)"),
    ZIP("PK\\x03\\x04", "a zip archive", "End its name in .zip, or unpack it first"),
    PARQUET("PAR1\\x15", "Parquet", "End its name in .parquet, or read it with ParquetSource.of(...)"),
    COMPOUND_FILE(
            "\\xD0\\xCF\\x11\\xE0",
            "a workbook with a password, or one in Excel's old .xls format",
            "Save it as .xlsx without a password; or end its name in .xls, and add the dependency dev.millrace:etl-xls"),
    OLD_WORKSHEET("\\x09[\\x00\\x02\\x04][\\x04\\x06]\\x00", "a worksheet of Excel 4 or older", "Save it as .xlsx"),
    BZIP2("BZh\\d1AY&SY", "bzip2 data", "End its name in .bz2, or unpack it first"),
    XZ("\\xFD7zXZ", "xz data", "End its name in .xz, or unpack it first"),
    ZSTANDARD(
            "\\x28\\xB5\\x2F\\xFD|[\\x50-\\x5F]\\x2A\\x4D\\x18",
            "Zstandard data",
            "End its name in .zst, or unpack it first"),
    TAR(
            ".{257}ustar[\\x00 ][0 ]",
            "a tar archive",
            "End its name in .tar, or in .tar.gz and the like if it is compressed"),
    OTHER_ARCHIVE(
            "7z\\xBC\\xAF|Rar!\\x1A",
            "an archive of 7-Zip or RAR",
            "Unpack it first, or leave it out with matching(...)"),
    ARROW_OR_AVRO("ARROW1\\x00|Obj\\x01", "an Arrow or Avro file", "Have it written as Parquet or CSV"),
    SQLITE("SQLite format 3\\x00", "a SQLite database", "Query it with Database.connect(...)"),
    PRINTED(
            "%PDF-\\d|\\{\\\\rtf1|\\x89PNG|\\xFF\\xD8\\xFF",
            "a PDF or RTF document, or an image", "Ask for the data itself"),
    LFS_POINTER("version https://git-lfs", "a Git LFS pointer", "Fetch the file itself with git lfs pull"),
    HTML(
            "(?i)\\s*+(<\\?xml[^>]*+>\\s*+)?(<!--.*?-->\\s*+)*+<(!doctype\\s++html|html)[\\s>]",
            "HTML",
            "A download may have saved a sign-in or error page. If the page holds the table, save that as CSV or .xlsx"),
    /** As some systems export for Excel. It may be sound XML too. */
    HTML_PART(
            "(?i)\\s*+<(table|meta|head|body|style|script|div|h1|br)(\\s|/?>(?![\\t,;|]))",
            "HTML",
            "Open it in a spreadsheet, and save it as CSV or .xlsx"),
    XML(
            "\\s*+<(\\?xml\\s|[\\w:.-]++(\\s++[\\w:.-]++=[\"']|>(\\r?\\n\\s*+)?<))",
            "XML",
            "End its name in .xml, or read it with Sources.xml(...)"),
    JSON(
            "\\s*+((\\[\\s*+)*+\\{\\s*+\"[^\"\\r\\n]*+\"\\s*+:|\\[\\s*+\\[\\s*+[-\\d\"]|(\\[\\s*+]|\\{\\s*+})\\s*+\\z)",
            "JSON",
            "End its name in .json, or read it with Sources.json(...)"),
    CSV(
            "(?!\\s*+/[/*])((?=[^\\r\\n]*?[,;\\t|])[^\\x00-\\x08{\\[<\\r\\n]++(\\r\\n?|\\n|\\z)){2}",
            "CSV", "End its name in .csv, or read it with Sources.csv(...)"),
    TEXT(
            "[^\\x00-\\x08]++\\z",
            "plain text",
            "If it is a table, end its name in .csv, or read it with Sources.csv(...)");

    private static final int FIRST_BYTES = 2048;
    private static final Pattern BYTE_ORDER_MARK = Pattern.compile("\\xEF\\xBB\\xBF|\\xFF\\xFE|\\xFE\\xFF");

    private final Pattern start;
    private final String noun;
    private final String advice;

    Content(String start, String noun, String advice) {
        this.start = Pattern.compile(start, Pattern.DOTALL);
        this.noun = noun;
        this.advice = advice;
    }

    /**
     * Refuses an input that is clearly not of a format or kind of archive.
     *
     * @param rowsNamed whether the user has said where the rows are, and so knows what lies around them
     */
    static void check(Input input, String format, boolean rowsNamed) {
        Content found = of(input).orElse(null);
        if (found != null && !found.mayBe(format, rowsNamed)) {
            throw Errors.badInput(
                    input.name() + " is not " + format + ": it is " + found.noun + ". " + found.advice + ".");
        }
    }

    private boolean mayBe(String format, boolean rowsNamed) {
        boolean markup = this == HTML || this == HTML_PART || this == XML || this == JSON;
        return switch (format) {
            case "csv" -> this == CSV || this == TEXT || (markup && rowsNamed);
            case "json" -> this == JSON || this == TEXT;
            case "xml" -> this == XML || this == HTML_PART || this == TEXT || (this == HTML && rowsNamed);
            case "xlsx" -> this == WORKBOOK || this == ZIP;
            case "zip" -> this == WORKBOOK || this == ZIP || this == OPEN_DOCUMENT;
            case "xls" -> this == COMPOUND_FILE;
            case "gzip" -> this == GZIP;
            case "bzip2" -> this == BZIP2;
            case "xz" -> this == XZ;
            case "Zstandard" -> this == ZSTANDARD;

            case "tar" -> this == TAR;
            case "fixed width" -> this == CSV || this == TEXT;
            case "parquet" -> this == PARQUET;
            // A format of another's may be built on any of these.
            default -> true;
        };
    }

    private static Optional<Content> of(Input input) {
        try (InputStream bytes = input.open()) {
            String first = new String(bytes.readNBytes(FIRST_BYTES), ISO_8859_1);
            Matcher mark = BYTE_ORDER_MARK.matcher(first);
            // Without its zeros, the ASCII in UTF-16 is ASCII.
            String text = mark.lookingAt() ? first.substring(mark.end()).replace("\0", "") : first;
            return Arrays.stream(values())
                    .filter(kind -> kind.start.matcher(text).lookingAt())
                    .findFirst();
        } catch (IOException e) {
            throw Input.unreadable(input.name(), e);
        }
    }
}
