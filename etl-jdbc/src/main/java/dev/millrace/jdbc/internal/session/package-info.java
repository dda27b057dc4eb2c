/** Runs statements on one JDBC connection, so that an interrupt cancels them and errors are unchecked. */
@NullMarked
package dev.millrace.jdbc.internal.session;

import org.jspecify.annotations.NullMarked;
