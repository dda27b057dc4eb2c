/** The run loop, with its threads, its accounting and its one path for bad rows. */
@NullMarked
package dev.millrace.internal.run;

import org.jspecify.annotations.NullMarked;
