/** Reads and writes Parquet with the parts of Apache Parquet that need no Hadoop. */
@NullMarked
package dev.millrace.parquet.internal;

import org.jspecify.annotations.NullMarked;
