/** Stable sorting of any number of rows: sorted runs, and their merge. */
@NullMarked
package dev.millrace.internal.steps.sort;

import org.jspecify.annotations.NullMarked;
