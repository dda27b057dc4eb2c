package dev.millrace.formats;

import dev.millrace.formats.internal.output.FileTarget;
import dev.millrace.formats.internal.output.OutputFormat;
import dev.millrace.spi.BatchSink;
import dev.millrace.spi.BatchWriter;
import dev.millrace.spi.RunContext;

/** A sink that writes one file. Immutable. */
public sealed class FileSink implements BatchSink permits CsvSink, XmlSink {
    final FileTarget target;
    private final OutputFormat format;

    FileSink(FileTarget target, OutputFormat format) {
        this.target = target;
        this.format = format;
    }

    /** Lets a run with no rows replace an existing file, which is otherwise an error. */
    public FileSink allowEmpty() {
        return new FileSink(target.allowEmpty(), format);
    }

    @Override
    public BatchWriter open(RunContext context) {
        return target.open(format, context);
    }

    @Override
    public String toString() {
        return target.toString();
    }
}
