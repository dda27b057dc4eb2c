/** Makes the inputs: the same bytes on every run. */
@NullMarked
package dev.millrace.benchmarks.data;

import org.jspecify.annotations.NullMarked;
