package dev.millrace.examples;

import dev.millrace.Pipeline;
import dev.millrace.formats.Sources;
import java.nio.charset.Charset;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A user's files, and the options that the library's messages name when a file is ambiguous. */
final class SourceOptions {
    @Parameters(paramLabel = "FILE_OR_DIR", description = "A file of any known format, a folder or an archive.")
    private Path path;

    @Option(names = "--charset", description = "Such as windows-1252, for a file that is not Unicode.")
    private @Nullable Charset charset;

    @Option(names = "--date-format", paramLabel = "PATTERN", description = "Such as dd/MM/yyyy.")
    private @Nullable String dateFormat;

    @Option(names = "--decimal-mark", paramLabel = "MARK", description = "A point or a comma.")
    private @Nullable Character decimalMark;

    @Option(names = "--skip-rows", paramLabel = "N", description = "The lines above the header.")
    private @Nullable Integer skipRows;

    @Option(names = "--skip-footer", paramLabel = "N", description = "The rows of totals at the end.")
    private @Nullable Integer skipFooter;

    Pipeline pipeline() {
        var source = Sources.path(path);
        source = charset == null ? source : source.charset(charset);
        source = dateFormat == null ? source : source.dateFormat(dateFormat);
        source = decimalMark == null ? source : source.decimalMark(decimalMark);
        source = skipRows == null ? source : source.skipRows(skipRows);
        source = skipFooter == null ? source : source.skipFooter(skipFooter);
        return Pipeline.from(source);
    }
}
