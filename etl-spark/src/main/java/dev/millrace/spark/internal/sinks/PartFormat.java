package dev.millrace.spark.internal.sinks;

import dev.millrace.spark.internal.files.Stores;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Lets Spark commit a file that one of our encoders writes. A task has one record: a file's name, and its writer. */
public final class PartFormat extends FileOutputFormat<String, PartFormat.Content> {

    /** Writes a file, which it opens only if it has something to write. */
    interface Content {
        void writeTo(IOSupplier<OutputStream> file);
    }

    @Override
    public RecordWriter<String, Content> getRecordWriter(TaskAttemptContext attempt) throws IOException {
        Path folder = getDefaultWorkFile(attempt, "").getParent();
        return new RecordWriter<>() {
            @Override
            public void write(String name, Content content) {
                content.writeTo(
                        () -> Stores.of(folder, attempt.getConfiguration()).create(new Path(folder, name), false));
            }

            @Override
            public void close(TaskAttemptContext ended) {}
        };
    }
}
