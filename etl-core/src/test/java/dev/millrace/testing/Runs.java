package dev.millrace.testing;

import dev.millrace.EtlException;
import dev.millrace.Pipeline;
import dev.millrace.Record;
import dev.millrace.RunReport;
import dev.millrace.Schema;
import dev.millrace.Sink;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/** Runs the pipelines of the step tests: on the local engine, or on the one that another module's tests provide. */
public final class Runs {

    /** Found by {@link ServiceLoader}. */
    public interface Engine {
        RunReport load(Pipeline pipeline, Sink sink);
    }

    private static final Optional<Engine> OTHER =
            ServiceLoader.load(Engine.class).findFirst();

    private Runs() {}

    /** Only the local engine reads no more of an endless source than it needs. */
    public static boolean isLocal() {
        return OTHER.isEmpty();
    }

    public static RunReport load(Pipeline pipeline, Sink sink) {
        return OTHER.isPresent() ? OTHER.get().load(pipeline, sink) : pipeline.load(sink);
    }

    public static List<Record> toList(Pipeline pipeline) {
        if (OTHER.isEmpty()) {
            return pipeline.toList();
        }
        ListSink sink = new ListSink();
        load(pipeline, sink);
        return sink.committed;
    }

    /** Another engine is stopped as soon as it shows its sink the columns. */
    public static Schema schema(Pipeline pipeline) {
        if (OTHER.isEmpty()) {
            return pipeline.schema();
        }
        List<Schema> shown = new ArrayList<>();
        try {
            load(
                    pipeline,
                    Outcome.sink(
                            schema -> {
                                shown.add(schema);
                                throw new EtlException("That is enough.");
                            },
                            batch -> {}));
        } catch (EtlException e) {
            if (shown.isEmpty()) {
                throw e;
            }
        }
        return shown.get(0);
    }
}
