/** The sinks that the executors write: a folder of parts, a table by way of a stage, and a Dataset. */
@NullMarked
package dev.millrace.spark.internal.sinks;

import org.jspecify.annotations.NullMarked;
