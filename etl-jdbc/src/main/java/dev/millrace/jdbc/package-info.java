/** SQL databases as sinks and sources. Start at {@link dev.millrace.jdbc.Database}. */
@NullMarked
package dev.millrace.jdbc;

import org.jspecify.annotations.NullMarked;
