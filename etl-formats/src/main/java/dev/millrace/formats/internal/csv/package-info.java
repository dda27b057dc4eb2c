/** Comma-separated values and their kin. */
@NullMarked
package dev.millrace.formats.internal.csv;

import org.jspecify.annotations.NullMarked;
