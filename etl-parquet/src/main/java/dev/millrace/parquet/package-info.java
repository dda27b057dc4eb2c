/** Parquet files. With this module present, {@code Sources.path} and {@code Sinks.path} know {@code .parquet}. */
@NullMarked
package dev.millrace.parquet;

import org.jspecify.annotations.NullMarked;
