/** The adapters between column batches and users' records, maps, sources and sinks. */
@NullMarked
package dev.millrace.internal.records;

import org.jspecify.annotations.NullMarked;
