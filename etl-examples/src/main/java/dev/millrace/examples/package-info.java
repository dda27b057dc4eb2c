/** Three jobs to copy from, and a command line for trying Millrace on one's own files. */
@NullMarked
package dev.millrace.examples;

import org.jspecify.annotations.NullMarked;
