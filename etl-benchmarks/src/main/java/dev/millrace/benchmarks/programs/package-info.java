/** The programs that are timed. Each runs in a JVM of its own. */
@NullMarked
package dev.millrace.benchmarks.programs;

import org.jspecify.annotations.NullMarked;
