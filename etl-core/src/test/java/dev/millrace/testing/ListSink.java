package dev.millrace.testing;

import dev.millrace.Record;
import dev.millrace.Schema;
import dev.millrace.Sink;
import java.util.ArrayList;
import java.util.List;

/** A user's sink that keeps the committed rows and the calls that it got. */
public final class ListSink implements Sink {
    public final List<Record> committed = new ArrayList<>();
    public final List<String> calls = new ArrayList<>();

    @Override
    public Writer open(Schema schema) {
        calls.add("open");
        List<Record> pending = new ArrayList<>();
        return new Writer() {
            @Override
            public void write(Record record) {
                pending.add(record);
            }

            @Override
            public void commit() {
                calls.add("commit");
                committed.addAll(pending);
            }

            @Override
            public void abort() {
                calls.add("abort");
            }
        };
    }
}
