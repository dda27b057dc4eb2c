package dev.millrace;

import dev.millrace.internal.steps.group.AggregateCall;
import java.util.Objects;

/** A figure that is computed for each group or each cell of a pivot. {@link Aggregates} has them all. Immutable. */
public final class Aggregate {
    private final AggregateCall call;

    Aggregate(AggregateCall call) {
        this.call = call;
    }

    /** Names the result of a group, in place of a name such as {@code sum_price}. */
    public Aggregate as(String name) {
        return new Aggregate(new AggregateCall(call.kind(), call.column(), Objects.requireNonNull(name, "name")));
    }

    AggregateCall call() {
        return call;
    }

    @Override
    public String toString() {
        return call.toString();
    }
}
