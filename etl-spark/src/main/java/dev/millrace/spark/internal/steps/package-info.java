/** How each kind of step is laid over partitions. The work on a partition is always the step's own code. */
@NullMarked
package dev.millrace.spark.internal.steps;

import org.jspecify.annotations.NullMarked;
