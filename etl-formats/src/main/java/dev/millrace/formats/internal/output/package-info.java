/** Writes batches to a file that appears whole or not at all. */
@NullMarked
package dev.millrace.formats.internal.output;

import org.jspecify.annotations.NullMarked;
