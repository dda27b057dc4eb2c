/** Batches in Spark's partitions: the work on them, their shuffles, and the figures that tasks send back. */
@NullMarked
package dev.millrace.spark.internal.flow;

import org.jspecify.annotations.NullMarked;
