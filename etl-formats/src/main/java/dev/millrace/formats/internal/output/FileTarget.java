package dev.millrace.formats.internal.output;

import dev.millrace.spi.BatchWriter;
import dev.millrace.spi.RunContext;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;

/** The file that a sink writes, and whether a run with no rows may replace it. */
public record FileTarget(Path path, boolean allowsEmpty) {
    private static final String GZIP = ".gz";

    public FileTarget(Path path) {
        this(Objects.requireNonNull(path, "path"), false);
    }

    public FileTarget allowEmpty() {
        return new FileTarget(path, true);
    }

    /** Opens the file sinks of a run. An engine that writes files elsewhere {@linkplain RunContext#shared shares} its own. */
    @FunctionalInterface
    public interface Opener {
        BatchWriter open(FileTarget target, OutputFormat format, RunContext context);
    }

    public BatchWriter open(OutputFormat format, RunContext context) {
        Opener here = FileTarget::openHere;
        return context.shared(Opener.class, () -> here).open(this, format, context);
    }

    public BatchWriter openHere(OutputFormat format, RunContext context) {
        StagedFile.check(path);
        return new FileLoad(this, format, context);
    }

    public boolean isGzip() {
        return lowerCaseName().endsWith(GZIP);
    }

    /** The extension that names the format: {@code csv} for {@code cars.CSV.gz}. */
    public String extension() {
        String name = lowerCaseName();
        String inner = isGzip() ? name.substring(0, name.length() - GZIP.length()) : name;
        return inner.contains(".") ? inner.substring(inner.lastIndexOf('.') + 1) : "";
    }

    private String lowerCaseName() {
        return String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
