package dev.millrace.internal.plan;

import dev.millrace.spi.Rows;
import dev.millrace.spi.RunContext;

/** The services of a run, and what only a built-in step needs of it. */
public interface StepContext extends RunContext {
    /** Scans and binds a second input, such as the right side of a join. */
    Rows bind(Node other);
}
