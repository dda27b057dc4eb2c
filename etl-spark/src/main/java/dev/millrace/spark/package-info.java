/** Runs a pipeline on Apache Spark. */
@NullMarked
package dev.millrace.spark;

import org.jspecify.annotations.NullMarked;
