/** Starts and awaits the threads that work for a run. */
@NullMarked
package dev.millrace.internal.thread;

import org.jspecify.annotations.NullMarked;
