/** Sources that read files and sinks that write them, with their options. */
@NullMarked
package dev.millrace.formats;

import org.jspecify.annotations.NullMarked;
