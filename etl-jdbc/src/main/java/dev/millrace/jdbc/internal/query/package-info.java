/** A query as a source. */
@NullMarked
package dev.millrace.jdbc.internal.query;

import org.jspecify.annotations.NullMarked;
